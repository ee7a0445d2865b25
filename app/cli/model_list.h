#pragma once

#include "app/cli/output.h"
#include "model/store/model_store.h"

namespace unbraid::cli {

/// For `unbraid models list` and `--list-models`.
void list_models(const ModelStore& store, Output& output);

/// The `check` event.
JsonObject check_event(const CheckResult& result);

/// The scores and the verdict, as a table.
void print_check(const CheckResult& result, Output& output);

}  // namespace unbraid::cli
