#pragma once

#include <chrono>

#include "dsp/os/file.h"
#include "model/import/obtain.h"

namespace unbraid {

/// Makes `file` a verified copy of a published model, keeping what it already holds of one.
///
/// Mirrors are asked in their order, a moment apart, and the first to answer is kept. Each has `patience` to
/// start answering, which includes any waits that it asks for. One that is very slow for the length of a
/// `trial` is left for another, and come back to if that is no better.
void download(const CatalogueEntry& entry, File& file, std::chrono::milliseconds patience,
              const FetchOptions& options, std::chrono::milliseconds trial = std::chrono::seconds(5));

}  // namespace unbraid
