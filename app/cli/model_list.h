#pragma once

#include "app/cli/output.h"
#include "model/store/model_store.h"

namespace unbraid::cli {

/// For `unbraid models list` and `--list-models`.
void list_models(const ModelStore& store, Output& output);

}  // namespace unbraid::cli
