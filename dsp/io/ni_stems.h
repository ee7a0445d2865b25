#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "dsp/os/file.h"

namespace unbraid {

/// An NI Stems file holds the mix, and then these.
constexpr std::array<std::string_view, 4> kNiStemOrder{"drums", "bass", "other", "vocals"};

/// Whether the name ends in ".stem.mp4" or ".stem.m4a".
bool has_ni_stems_name(const std::filesystem::path& file);

/// The file's name without its extension, of which ".stem" counts as a part.
std::string track_name(const std::filesystem::path& file);

/// Makes an MP4 file of five stereo streams into an NI Stems file. Its `moov` box must come last, so that
/// growing it moves no audio.
void add_stem_box(File& file, std::span<const std::string> titles);

}  // namespace unbraid
