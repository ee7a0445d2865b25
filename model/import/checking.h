#pragma once

#include "model/import/obtain.h"

namespace unbraid {

/// Runs check_network() on the options' threads, and tells their callbacks.
CheckResult run_check(const std::string& name, const ModelFile& file, const FetchOptions& options);

/// Installs a network of the catalogue, with the result of its check. The check comes first, so that one that
/// is cancelled leaves no model that has escaped it.
void install_checked(const ModelStore& store, const std::string& name, const ModelFile& file,
                     Provenance provenance, const FetchOptions& options);

}  // namespace unbraid
