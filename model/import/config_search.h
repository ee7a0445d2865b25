#pragma once

#include <filesystem>
#include <optional>

namespace unbraid {

// By the end of the name.
bool is_named_as_weights(const std::filesystem::path& path);
bool is_named_as_yaml(const std::filesystem::path& path);

/// The YAML that belongs to a checkpoint: one beside it that is named after it; or the one that UVR or
/// audio-separator has recorded for it; or the only one in a folder that has no other checkpoint.
std::optional<std::filesystem::path> find_config(const std::filesystem::path& checkpoint);

}  // namespace unbraid
