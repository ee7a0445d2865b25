#pragma once

#include <filesystem>
#include <optional>

#include "app/engine/voices/isolated_voice.h"

namespace unbraid::voices {

/// The style of the voice in `file`, or none if it has no voice. Either answer is kept in the user's cache
/// for as long as the file, the models and the settings stay the same. A cache that fails costs only time.
std::optional<StyleVector> cached_style(const std::filesystem::path& file, const Isolation& isolation,
                                        const Listener& listener);

}  // namespace unbraid::voices
