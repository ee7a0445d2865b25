#pragma once

#include <span>
#include <vector>

#include "dsp/base/index.h"
#include "dsp/signal/audio_buffer.h"

namespace unbraid::test {

/// Gaussian values. The same seed gives the same values.
std::vector<float> random_values(Index count, unsigned seed, float deviation = 1);

/// White noise, different in each channel.
AudioBuffer noise(int channels, Frame frames, unsigned seed = 1, float deviation = 0.1F);

/// A sine, the same in each channel.
AudioBuffer tone(int channels, Frame frames, double hertz, int rate, float amplitude = 0.5F);

/// The energy of `expected` over that of the difference, in dB. Minus infinity if the shapes differ or a
/// value is not finite.
double agreement_db(std::span<const float> expected, std::span<const float> actual);
double agreement_db(ConstAudioView expected, ConstAudioView actual);

/// The largest difference between two samples. Infinity if the shapes differ or a value is not finite.
double max_difference(ConstAudioView a, ConstAudioView b);

/// The sum of stems that each have `channels`.
AudioBuffer sum_of_stems(ConstAudioView stems, int channels);

}  // namespace unbraid::test
