#pragma once

#include <string_view>

#include "dsp/signal/audio_buffer.h"

namespace unbraid::test {

constexpr Frame kTurnFrames = 4 * 44100;

/// Mono at 44.1 kHz: a turn for each letter, by a synthetic bass ('b') or soprano ('s').
AudioBuffer sung_turns(std::string_view singers, unsigned seed = 1);

}  // namespace unbraid::test
