#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "model/weights/named_tensors.h"

// Checkpoints as PyTorch lays them out, made instruction by instruction.

namespace unbraid::test {

std::string pickled_text(std::string_view text);
std::string pickled_real(double value);

/// A dictionary of pickled values.
std::string pickled_dictionary(const std::map<std::string, std::string>& entries);

/// A row-major view of the storage "0", from `offset` values into it.
std::string pickled_tensor(const Shape& shape, Index offset, std::string_view storage_class = "FloatStorage");

/// A dictionary of `tensors`, with `prefix` before each name. Their values are appended to `storage`.
std::string pickled_state(const NamedTensors& tensors, std::string_view prefix, std::string& storage);

/// `root` is one pickled value, and `storage` the only storage.
void write_checkpoint(const std::filesystem::path& path, const std::string& root, const std::string& storage,
                      bool compressed = false);

}  // namespace unbraid::test
