#include "dsp/analysis/harmony.h"

#include <cmath>
#include <numeric>

namespace unbraid::analysis {
namespace {

struct FineSound {
  FineChroma chord{};
  FineChroma bass{};
};

/// So that a note which is a little out of tune is still the same note.
FineChroma blurred(const FineChroma& steps) {
  const std::size_t count = steps.size();
  FineChroma blur{};
  for (std::size_t step = 0; step < count; ++step)
    blur[step] = steps[step] + (steps[(step + 1) % count] + steps[(step + count - 1) % count]) / 2;
  return blur;
}

/// The mean between two frames. The root lets the quiet notes of a chord count beside a loud tune.
FineSound fine_sound_between(std::span<const PitchFrame> pitches, double start, double end) {
  // Pitch frame `t` stands for the places from t to t + 1.
  const double from = start / kPitchStride + 0.5;
  const double to = end / kPitchStride + 0.5;
  const Index last = std::min(std::ssize(pitches), static_cast<Index>(std::ceil(to)));
  FineSound sound;
  for (Index frame = std::max<Index>(0, static_cast<Index>(from)); frame < last; ++frame) {
    const auto place = static_cast<double>(frame);
    const auto share = static_cast<float>((std::min(to, place + 1) - std::max(from, place)) / (to - from));
    const PitchFrame& heard = pitches[frame];
    for (std::size_t step = 0; step < heard.notes.size(); ++step)
      sound.chord[step] += share * std::sqrt(heard.notes[step]);
    const auto bass_step = static_cast<std::size_t>(std::lround(heard.bass_pitch * kStepsPerSemitone));
    sound.bass[bass_step % sound.bass.size()] += share * heard.bass_strength;
  }
  return {blurred(sound.chord), blurred(sound.bass)};
}

float product_of(const FineChroma& first, const FineChroma& second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0F);
}

/// A note that ends is no change, and one that starts out of silence is half of one.
float novelty(const FineChroma& before, const FineChroma& after) {
  constexpr float kFaint = 0.05F;
  const float length_before = std::sqrt(product_of(before, before));
  const float length_after = std::sqrt(product_of(after, after));
  const float lengths = length_before * length_after;
  const float shared = lengths > 0 ? std::min(1.0F, product_of(before, after) / lengths) : 0;
  const float presence = length_after / (length_after + 0.25F * length_before + kFaint);
  const float contrast = 0.5F + 0.5F * length_before / (length_before + kFaint);
  return presence * contrast * (1 - shared);
}

}  // namespace

Change change_at(std::span<const PitchFrame> pitches, double frame, double reach) {
  const FineSound before = fine_sound_between(pitches, frame - reach, frame);
  const FineSound after = fine_sound_between(pitches, frame, frame + reach);
  return {novelty(before.chord, after.chord), novelty(before.bass, after.bass)};
}

}  // namespace unbraid::analysis
