#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsp/mix/arrangement.h"

namespace unbraid {

struct MixPreset {
  std::string name;   // as typed: "karaoke", "no-drums"
  std::string title;  // for a menu or a file name: "Karaoke", "No Drums"
  Strips strips;
};

/// `karaoke`, `acapella` and `guide-vocal` if some stems are vocals and some are not, then `no-<stem>` for
/// each stem.
std::vector<MixPreset> mix_presets(const StemLayout& stems);

/// A preset's name, or gains in dB such as "vocals=-12,drums=+3,bass=off", whose title is "Remix".
/// Anything else is an Error of the kind `usage` that lists what would do.
MixPreset parse_mix(std::string_view text, const StemLayout& stems);

/// "vocals" as "Vocals".
std::string stem_title(std::string_view stem);

}  // namespace unbraid
