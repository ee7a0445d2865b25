#pragma once

#include <chrono>

#include "dsp/os/file.h"
#include "model/import/obtain.h"

namespace unbraid {

/// Makes `file` a verified copy of a published model, keeping what it already holds of one. Each mirror is
/// tried in turn, through any proxy that the environment names. `patience` is the time that all of them have,
/// together, to start answering.
void download(const CatalogueEntry& entry, File& file, std::chrono::milliseconds patience,
              const FetchOptions& options);

}  // namespace unbraid
