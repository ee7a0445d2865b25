#include "model/separation/residual_fold.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace unbraid {
namespace {

/// Stems that cancel can be louder than their mix, but more than this (18 dB) is a network's noise.
constexpr double kMostEnergyOverMix = 64;

constexpr int kMostChannels = 2;
using ChannelGains = std::array<float, kMostChannels>;

double energy_of(ConstAudioView block) {
  std::array<double, 8> lanes{};  // independent sums, which the compiler can vectorise
  for (int channel = 0; channel < block.channels(); ++channel) {
    const float* const samples = block[channel].data();
    for (Frame frame = 0; frame < kFoldBlock; frame += std::ssize(lanes)) {
      for (int lane = 0; lane < std::ssize(lanes); ++lane)
        lanes[lane] += double{samples[frame + lane]} * samples[frame + lane];
    }
  }
  double energy = 0;
  for (const double lane : lanes) energy += lane;
  return energy;
}

/// What keeps stems of that energy within the limit over that mix.
float limiting_gain(double energy, ConstAudioView mix) {
  const double allowed = kMostEnergyOverMix * energy_of(mix);
  return energy > allowed ? static_cast<float>(std::sqrt(allowed / energy)) : 1;
}

bool leaks_into_silence(ConstAudioView mix, ConstAudioView stems, int channel) {
  if (peak(mix.channel_range(channel, 1)) > 0) return false;
  for (int own = channel; own < stems.channels(); own += mix.channels()) {
    if (peak(stems.channel_range(own, 1)) > 0) return true;
  }
  return false;
}

struct BlockLevels {
  std::array<double, kMaxStems> energies{};
  double total = 0;
  ChannelGains gains{};

  BlockLevels(ConstAudioView mix, ConstAudioView stems, Frame block) {
    const ConstAudioView part = stems.frame_range(block * kFoldBlock, kFoldBlock);
    for (int stem = 0; stem * mix.channels() < stems.channels(); ++stem) {
      energies[stem] = energy_of(part.channel_range(stem * mix.channels(), mix.channels()));
      total += energies[stem];
    }
    const ConstAudioView heard = mix.frame_range(block * kFoldBlock, kFoldBlock);
    gains.fill(limiting_gain(total, heard));
    for (int channel = 0; channel < mix.channels(); ++channel) {
      if (leaks_into_silence(heard, part, channel)) gains[channel] = 0;
    }
  }
};

/// The gains and the shares where two blocks meet. Within a block they move in straight lines.
struct Knot {
  ChannelGains gains{};
  std::array<float, kMaxStems> shares{};

  Knot(const BlockLevels& before, const BlockLevels& after, int stems) {
    for (int channel = 0; channel < kMostChannels; ++channel)
      gains[channel] = std::min(before.gains[channel], after.gains[channel]);
    const double total = before.total + after.total;
    for (int stem = 0; stem < stems; ++stem) {
      shares[stem] = static_cast<float>(total > 0 ? (before.energies[stem] + after.energies[stem]) / total
                                                  : 1.0 / stems);
    }
  }
};

void fold_block(ConstAudioView mix, ConstAudioView stems, const Knot& from, const Knot& to,
                AudioView folded) {
  const auto between = [](float first, float last, int frame) {
    return first + (last - first) * (static_cast<float>(frame) / kFoldBlock);
  };
  const int count = stems.channels() / mix.channels();
  for (int channel = 0; channel < mix.channels(); ++channel) {
    std::array<float, kFoldBlock> residual{};
    std::ranges::copy(mix[channel], residual.begin());
    for (int stem = 0; stem < count; ++stem) {
      const auto in = stems[stem * mix.channels() + channel];
      const auto out = folded[stem * mix.channels() + channel];
      const float first = from.gains[channel];
      const float last = to.gains[channel];
      for (int frame = 0; frame < kFoldBlock; ++frame) {
        out[frame] = in[frame] * between(first, last, frame);
        residual[frame] -= out[frame];
      }
    }
    for (int stem = 0; stem < count; ++stem) {
      const auto out = folded[stem * mix.channels() + channel];
      const float first = from.shares[stem];
      const float last = to.shares[stem];
      for (int frame = 0; frame < kFoldBlock; ++frame)
        out[frame] += residual[frame] * between(first, last, frame);
    }
  }
}

}  // namespace

void fold_residual(ConstAudioView mix, ConstAudioView stems, AudioView folded) {
  assert(folded.frames() % kFoldBlock == 0 && mix.frames() == folded.frames() + 2 * kFoldBlock);
  const int count = stems.channels() / mix.channels();
  BlockLevels levels(mix, stems, 1);
  Knot knot(BlockLevels(mix, stems, 0), levels, count);
  for (Frame start = 0; start < folded.frames(); start += kFoldBlock) {
    const BlockLevels next_levels(mix, stems, start / kFoldBlock + 2);
    const Knot next_knot(levels, next_levels, count);
    fold_block(mix.frame_range(start + kFoldBlock, kFoldBlock),
               stems.frame_range(start + kFoldBlock, kFoldBlock), knot, next_knot,
               folded.frame_range(start, kFoldBlock));
    levels = next_levels;
    knot = next_knot;
  }
}

}  // namespace unbraid
