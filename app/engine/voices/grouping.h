#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::voices {

/// Windows this many apart share no audio.
constexpr Index kHopsPerWindow = 4;

/// Numbers the voice in each of a run of overlapping windows, from 0. `vectors` is [windows, size]. With a
/// `count` it finds that many voices, or as many as the windows allow.
std::vector<int> group_windows(std::span<const float> vectors, Index size, std::optional<int> count,
                               const std::stop_token& stop = {});

}  // namespace unbraid::voices
