#pragma once

#include <span>

#include "model/store/check_result.h"
#include "model/store/model.h"

// A model proves itself on a clip whose true stems are known. That catches weights and a config that fit each
// other but do not belong together, which nothing else can.

namespace unbraid {

/// Scores the network in `exact`, and makes its trial of arithmetics afresh. Throws if it cannot be built.
CheckResult check_network(const std::string& name, const ModelFile& file, const Workers& workers = {});

/// Completes and keeps the trial of the network with this hash, and returns what `fast` now stands for.
Precision try_arithmetics(const std::string& name, const std::string& hash, const ModelFile& file,
                          const Workers& workers = {});

/// Runs a recipe as a whole. It also fails if any of `networks`, the results of its networks, did.
CheckResult check_recipe(const Model& model, std::span<const CheckResult> networks,
                         const Workers& workers = {});

}  // namespace unbraid
