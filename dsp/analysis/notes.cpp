#include "dsp/analysis/notes.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace unbraid::analysis {
namespace {

/// From 0 for pitches that fall anywhere, to 1 for those that are all just as far from a semitone.
double agreement_of(const Intonation& part) {
  return part.weight > 0 ? std::hypot(part.in_tune, part.off_tune) / part.weight : 0;
}

float length_of(const Chroma& chroma) {
  return std::sqrt(std::inner_product(chroma.begin(), chroma.end(), chroma.begin(), 0.0F));
}

/// A note that ends is no change, and one that starts out of silence is half of one.
float novelty(const Chroma& before, const Chroma& after) {
  constexpr float kFaint = 0.05F;
  const float length_before = length_of(before);
  const float length_after = length_of(after);
  const float presence = length_after / (length_after + 0.25F * length_before + kFaint);
  const float contrast = 0.5F + 0.5F * length_before / (length_before + kFaint);
  return presence * contrast * (1 - likeness(before, after));
}

}  // namespace

std::optional<double> find_tuning(const Features& features) {
  constexpr double kLeastPower = 0.02;
  // A few pitches agree by chance, so a short clip must show more.
  const double chance = 1 / std::sqrt(std::max(features.seconds, 1.0));
  const auto is_tuned = [&](const Intonation& part, double least_agreement) {
    return part.power > kLeastPower && agreement_of(part) > least_agreement + 0.4 * chance;
  };
  const bool has_band = is_tuned(features.band, 0.1);
  if (!has_band && !is_tuned(features.singer, 0.25)) return std::nullopt;
  const Intonation& part = has_band ? features.band : features.singer;
  return 100 * std::atan2(part.off_tune, part.in_tune) / (2 * std::numbers::pi);
}

float likeness(const Chroma& first, const Chroma& second) {
  const float lengths = length_of(first) * length_of(second);
  return lengths > 0 ? std::inner_product(first.begin(), first.end(), second.begin(), 0.0F) / lengths : 0;
}

float total_of(const Chroma& chroma) {
  return std::accumulate(chroma.begin(), chroma.end(), 0.0F);
}

Notes::Notes(const Features& features, double tuning_cents)
    : features_(features), tuning_(tuning_cents / 100) {
  for (std::size_t step = 0; step < shares_.size(); ++step) {
    const double pitch = static_cast<double>(step) / kStepsPerSemitone - tuning_;
    nearest_[step] = pitch_class(static_cast<int>(std::lround(pitch)));
    shares_[step] = static_cast<float>(std::cos(std::numbers::pi * (pitch - std::round(pitch))));
  }
}

Chroma Notes::in_semitones(const FineChroma& fine) const {
  Chroma chroma{};
  for (std::size_t step = 0; step < fine.size(); ++step) chroma[nearest_[step]] += shares_[step] * fine[step];
  return chroma;
}

Sound Notes::between(double start, double end) const {
  // Frame `t` stands for the places from t to t + 1.
  const double from = start * kPitchRate + 0.5;
  const double to = end * kPitchRate + 0.5;
  const Index last = std::min(std::ssize(features_.pitches), static_cast<Index>(std::ceil(to)));
  FineChroma fine{};
  Sound sound;
  for (Index frame = std::max<Index>(0, static_cast<Index>(from)); frame < last; ++frame) {
    const auto place = static_cast<double>(frame);
    const auto share = static_cast<float>((std::min(to, place + 1) - std::max(from, place)) / (to - from));
    const PitchFrame& pitches = features_.pitches[frame];
    for (std::size_t step = 0; step < fine.size(); ++step) fine[step] += share * pitches.notes[step];
    const int bass_note = pitch_class(static_cast<int>(std::lround(pitches.bass_pitch - tuning_)));
    sound.bass[bass_note] += share * pitches.bass_strength;
  }
  sound.notes = in_semitones(fine);
  return sound;
}

Chroma Notes::sung() const {
  Chroma chroma = in_semitones(features_.sung_notes);
  for (float& note : chroma) note /= std::max(1.0F, static_cast<float>(features_.pitches.size()));
  return chroma;
}

float Notes::change_at(double time, double reach) const {
  const Sound before = between(time - reach, time);
  const Sound after = between(time, time + reach);
  constexpr float kBassShare = 0.3;
  return (1 - kBassShare) * novelty(before.notes, after.notes) +
         kBassShare * novelty(before.bass, after.bass);
}

}  // namespace unbraid::analysis
