#pragma once

#include <string_view>
#include <vector>

#include "dsp/io/tags.h"

namespace unbraid {

/// The cues of SubRip subtitles, by their start and without their styles. A cue's lines are parted by '\n'.
std::vector<Mark> parse_srt(std::string_view text);

}  // namespace unbraid
