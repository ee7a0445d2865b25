#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/recipe/recipe.h"

namespace unbraid {

/// One of Demucs's bags of models: a YAML that names the networks in its folder whose stems are averaged.
struct DemucsBag {
  std::vector<std::filesystem::path> files;
  /// A row for each file, and a column for each stem. With none, all count the same.
  std::vector<std::vector<float>> weights;
  std::string notice;  // for the user, of a setting that is not used

  /// `models` are the names that the files go by, and `stems` those of the first.
  Recipe recipe(const std::vector<std::string>& models, const std::vector<std::string>& stems) const;
};

/// Whether the file is a YAML that lists `models`.
bool is_demucs_bag(const std::filesystem::path& path);

/// A failure names the file.
DemucsBag read_demucs_bag(const std::filesystem::path& path);

/// As in Demucs, a signature stands for SIGNATURE.th, SIGNATURE-CHECKSUM.th or SIGNATURE.safetensors.
std::optional<std::filesystem::path> find_by_signature(const std::filesystem::path& folder,
                                                       const std::string& signature);

/// The name of a file without its extension, or the checksum that Demucs puts before that.
std::string signature_of(const std::filesystem::path& path);

}  // namespace unbraid
