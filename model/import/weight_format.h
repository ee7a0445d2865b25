#pragma once

#include <filesystem>

namespace unbraid {

enum class WeightFormat { checkpoint, safetensors, core_ml };

/// Goes by content, not by name. Throws, naming the file, if it is none of them.
WeightFormat weight_format_of(const std::filesystem::path& path);

}  // namespace unbraid
