#include "dsp/analysis/features.h"

#include "dsp/analysis/onsets.h"
#include "dsp/analysis/partials.h"
#include "dsp/signal/resampled_source.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid::analysis {
namespace {

constexpr Index kBlockFrames = 100 * kPitchStride;
/// Samples on each side of a block's frames, for the longest window.
constexpr Index kBlockMargin = PartialFinder::kWindow / 2;

/// Overlapping blocks of a source, which is read only forwards, since going back would separate it again.
class SlidingBlock {
 public:
  SlidingBlock(AudioSource& source, float gain)
      : source_(source), gain_(gain), samples_(source.shape().channels, kStep + 2 * kBlockMargin) {
    read_into(samples_.view().frame_range(kStep, 2 * kBlockMargin));
  }

  /// Its first frame is centred on sample kBlockMargin.
  ConstAudioView next() {
    const AudioView all = samples_;
    copy(all.frame_range(kStep, 2 * kBlockMargin), all.frame_range(0, 2 * kBlockMargin));
    read_into(all.frame_range(2 * kBlockMargin, kStep));
    return all;
  }

 private:
  static constexpr Frame kStep = kBlockFrames * kFrameHop;

  void read_into(AudioView part) {
    source_.read(position_, part);
    scale(part, gain_);
    position_ += part.frames();
  }

  AudioSource& source_;
  float gain_;
  AudioBuffer samples_;
  Frame position_ = -kBlockMargin;
};

std::span<const float> around(std::span<const float> block, Index frame, Index size) {
  return block.subspan(kBlockMargin + frame * kFrameHop - size / 2, size);
}

std::span<const float> part_of(ConstAudioView block, Role role) {
  return block[static_cast<int>(role)];
}

Series sum_of(std::span<const float> first, std::span<const float> second) {
  Series sum(first.size());
  std::ranges::transform(first, second, sum.begin(), std::plus());
  return sum;
}

class RhythmListener {
 public:
  void hear(ConstAudioView block, Index frames, Features& features) {
    const Series band =
        sum_of(part_of(block, Role::drums), sum_of(part_of(block, Role::bass), part_of(block, Role::other)));
    for (Index frame = 0; frame < frames; ++frame) {
      for (const Role role : kRoles)
        flux_of(role).advance(around(part_of(block, role), frame, SpectralFlux::kWindow));
      for (const auto& [player, role, low, high] : kRegisters)
        features.onsets[player].push_back(flux_of(role).rise_between(low, high));
      features.attacks.push_back(steepest_attack(around(band, frame, kAttackWindow)));
    }
  }

 private:
  struct Register {
    Player player;
    Role role;
    double low;  // Hz
    double high;
  };
  static constexpr std::array<Register, kPlayers> kRegisters{{{kick, Role::drums, 30, 120},
                                                              {snare, Role::drums, 180, 5000},
                                                              {cymbals, Role::drums, 6000, 10'000},
                                                              {bass, Role::bass, 30, 700},
                                                              {other, Role::other, 80, 5000},
                                                              {vocals, Role::vocals, 120, 5000}}};

  SpectralFlux& flux_of(Role role) { return fluxes_[static_cast<int>(role)]; }

  std::array<SpectralFlux, kRoles.size()> fluxes_;
};

class PitchListener {
 public:
  void hear(ConstAudioView block, Index frames, Features& features) {
    const Series band = sum_of(part_of(block, Role::bass), part_of(block, Role::other));
    for (Index frame = 0; frame < frames; frame += kPitchStride) {
      const std::span<const Partial> played = band_.advance(around(band, frame, PartialFinder::kWindow));
      add_intonation(played, features.band);
      PitchFrame& pitches = features.pitches.emplace_back();
      add_notes(played, pitches.notes);
      find_bass_note(played, pitches);

      const std::span<const Partial> sung =
          singer_.advance(around(part_of(block, Role::vocals), frame, PartialFinder::kWindow));
      add_intonation(sung, features.singer);
      add_notes(sung, features.sung_notes);
    }
  }

 private:
  PartialFinder band_;
  PartialFinder singer_;
};

}  // namespace

Features extract_features(AudioSource& parts, double level, const Workers& workers,
                          const std::function<void(double)>& on_progress) {
  ResampledSource resampled(parts, kListeningRate, workers);
  const Index frames = ceil_div(resampled.shape().frames, kFrameHop);
  Features features{.seconds = parts.shape().seconds()};
  for (Series& onsets : features.onsets) onsets.reserve(frames);
  features.attacks.reserve(frames);
  features.pitches.reserve(ceil_div(frames, kPitchStride));

  SlidingBlock blocks(resampled, static_cast<float>(1 / level));
  RhythmListener rhythm;
  PitchListener pitch;
  for (Index first = 0; first < frames; first += kBlockFrames) {
    const ConstAudioView block = blocks.next();
    const Index count = std::min(kBlockFrames, frames - first);
    workers.for_each(2, [&](Index task, int) {
      task == 0 ? rhythm.hear(block, count, features) : pitch.hear(block, count, features);
    });
    if (on_progress) on_progress(static_cast<double>(first + count) / static_cast<double>(frames));
  }
  for (Intonation* part : {&features.band, &features.singer})
    part->power /= std::max<double>(1, static_cast<double>(features.pitches.size()));
  return features;
}

}  // namespace unbraid::analysis
