#include "dsp/analysis/partials.h"

#include <cmath>
#include <numbers>

namespace unbraid::analysis {
namespace {

constexpr double kHertzPerBin = static_cast<double>(kListeningRate) / PartialFinder::kWindow;
constexpr double kLowestHertz = 30;
constexpr double kHighestHertz = 3000;

float pitch_of(double hertz) {
  return static_cast<float>(69 + kPitchClasses * std::log2(hertz / 440));
}

/// The first partial within `reach` semitones of `pitch`, or null.
Partial* partial_near(std::span<Partial> partials, float pitch, float reach) {
  const auto found = std::ranges::lower_bound(partials, pitch - reach, {}, &Partial::pitch);
  return found != partials.end() && found->pitch <= pitch + reach ? &*found : nullptr;
}

}  // namespace

PartialFinder::PartialFinder()
    : stft_(hann_window(kWindow), kFrameHop, 0, 2 * std::numbers::sqrt2_v<float> / kWindow), fft_(kWindow) {}

std::span<const Partial> PartialFinder::advance(std::span<const float> samples) {
  stft_.analyse(samples, 0, Edge::zeros, fft_);
  std::swap(partials_, earlier_);
  pick_peaks();
  discount_overtones();
  constexpr float kSamePitch = 0.15F;  // semitones
  for (Partial& partial : partials_)
    partial.held = partial_near(earlier_, partial.pitch, kSamePitch) != nullptr;
  return partials_;
}

void PartialFinder::pick_peaks() {
  constexpr Index kFloorReach = 20;   // bins
  constexpr float kAboveFloor = 2.5;  // which 3% of the bins of noise reach
  constexpr float kFaintest = 1e-3F;  // of the song's level
  constexpr auto kLastBin = static_cast<Index>(kHighestHertz / kHertzPerBin);

  Series levels(kLastBin + kFloorReach);  // logarithms of amplitudes
  std::ranges::transform(fft_.bins().first(levels.size()), levels.begin(), [](Complex bin) {
    return 0.5F * std::log(bin.real() * bin.real() + bin.imag() * bin.imag() + 1e-12F);
  });
  const Series floors = moving_mean(levels, kFloorReach);
  partials_.clear();
  for (auto bin = static_cast<Index>(kLowestHertz / kHertzPerBin); bin < kLastBin; ++bin) {
    if (levels[bin] <= levels[bin - 1] || levels[bin] < levels[bin + 1]) continue;
    const float amplitude = std::exp(levels[bin]);
    const float clear = amplitude - kAboveFloor * std::exp(floors[bin]);
    if (clear < kFaintest) continue;
    const double centre =
        static_cast<double>(bin) + vertex_offset(levels[bin - 1], levels[bin], levels[bin + 1]);
    partials_.push_back({.pitch = pitch_of(centre * kHertzPerBin), .amplitude = amplitude, .own = clear});
  }
}

// Overtones at octaves do no harm. The others would add a fifth, a major third and a seventh to every note,
// so as much is taken from them as a sawtooth has.
void PartialFinder::discount_overtones() {
  constexpr float kInTune = 0.3F;  // semitones
  for (const Partial& lower : partials_) {
    for (const float number : {3.0F, 5.0F, 7.0F, 9.0F}) {
      const float pitch = lower.pitch + kPitchClasses * std::log2(number);
      if (Partial* const overtone = partial_near(partials_, pitch, kInTune))
        overtone->own = std::max(0.0F, overtone->own - lower.amplitude / number);
    }
  }
}

// Chords are voiced around middle C. The bass is heard by itself, and the top is mostly overtones.
void add_notes(std::span<const Partial> partials, FineChroma& notes) {
  for (const Partial& partial : partials) {
    const double register_weight = ramp(partial.pitch, 24, 54) * (1 - ramp(partial.pitch, 76, 103));
    const double weight = register_weight * std::pow(partial.own, 0.7F);
    const double step = partial.pitch * kStepsPerSemitone;
    const auto below = static_cast<std::size_t>(step);
    const double share_above = step - static_cast<double>(below);
    notes[below % notes.size()] += static_cast<float>(weight * (1 - share_above));
    notes[(below + 1) % notes.size()] += static_cast<float>(weight * share_above);
  }
}

void add_intonation(std::span<const Partial> partials, Intonation& intonation) {
  for (const Partial& partial : partials) {
    if (!partial.held) continue;
    const double weight = partial.own * ramp(partial.pitch, 30, 60);  // a low pitch is measured coarsely
    const double angle = 2 * std::numbers::pi * partial.pitch;
    intonation.in_tune += weight * std::cos(angle);
    intonation.off_tune += weight * std::sin(angle);
    intonation.weight += weight;
    intonation.power += partial.amplitude * partial.amplitude;
  }
}

// The lowest strong partial. If the fundamental is too weak, its octave names the same note.
void find_bass_note(std::span<const Partial> partials, PitchFrame& frame) {
  constexpr float kHighestBass = 62;
  constexpr float kStrong = 0.3F;
  const std::span low(partials.begin(),
                      std::ranges::lower_bound(partials, kHighestBass, {}, &Partial::pitch));
  if (low.empty()) return;
  const float loudest = std::ranges::max(low, {}, &Partial::amplitude).amplitude;
  const Partial& lowest = *std::ranges::find_if(
      low, [&](const Partial& partial) { return partial.amplitude >= kStrong * loudest; });
  frame.bass_pitch = lowest.pitch;
  frame.bass_strength = static_cast<float>(std::pow(loudest, 0.7F) * (1 - ramp(lowest.pitch, 50, 66)));
}

}  // namespace unbraid::analysis
