#include "dsp/view/peak_pyramid.h"

#include <array>
#include <cmath>
#include <limits>

#include "dsp/base/index.h"

namespace unbraid {
namespace {

constexpr Index kFanOut = 4;
constexpr float kStepsPerUnit = 8192;

}  // namespace

Peak measure_peak(ConstAudioView audio) {
  if (audio.frames() == 0) return {};
  // Side by side, so that the compiler may use vectors without reordering a sum.
  constexpr Frame kWidth = 8;
  std::array<float, kWidth> low{};
  std::array<float, kWidth> high{};
  std::array<float, kWidth> squares{};
  low.fill(audio[0][0]);
  high.fill(audio[0][0]);
  const auto take = [&](Frame slot, float sample) {
    low[slot] = sample < low[slot] ? sample : low[slot];
    high[slot] = sample > high[slot] ? sample : high[slot];
    squares[slot] += sample * sample;
  };
  for (int channel = 0; channel < audio.channels(); ++channel) {
    const float* const samples = audio[channel].data();
    Frame frame = 0;
    for (; frame + kWidth <= audio.frames(); frame += kWidth) {
#pragma GCC unroll 1
      for (Frame slot = 0; slot < kWidth; ++slot) take(slot, samples[frame + slot]);
    }
    for (; frame < audio.frames(); ++frame) take(0, samples[frame]);
  }
  float sum = 0;
  for (const float part : squares) sum += part;
  return {std::ranges::min(low), std::ranges::max(high),
          std::sqrt(sum / static_cast<float>(audio.frames() * audio.channels()))};
}

PeakPyramid::PeakPyramid(Frame frames) {
  levels_.emplace_back(std::max<Index>(ceil_div(frames, kBucketFrames), 1));
  while (levels_.back().size() > 1) levels_.emplace_back(ceil_div(std::ssize(levels_.back()), kFanOut));
}

PeakPyramid::Packed PeakPyramid::pack(const Peak& peak) {
  const auto steps = [](float value) {
    constexpr float kMost = std::numeric_limits<std::int16_t>::max();
    return static_cast<std::int16_t>(std::lrint(std::clamp(value * kStepsPerUnit, -kMost, kMost)));
  };
  return {steps(peak.low), steps(peak.high), steps(peak.rms)};
}

Peak PeakPyramid::merge(std::span<const Packed> buckets) {
  std::int16_t low = buckets.front().low;
  std::int16_t high = buckets.front().high;
  std::int64_t squares = 0;
  for (const Packed& bucket : buckets) {
    low = std::min(low, bucket.low);
    high = std::max(high, bucket.high);
    squares += bucket.rms * bucket.rms;
  }
  return {low / kStepsPerUnit, high / kStepsPerUnit,
          std::sqrt(static_cast<float>(squares) / static_cast<float>(buckets.size())) / kStepsPerUnit};
}

void PeakPyramid::set(Frame first, std::span<const Peak> buckets) {
  Index last = first + std::ssize(buckets);
  assert(last <= std::ssize(levels_.front()));
  std::ranges::transform(buckets, levels_.front().begin() + first, pack);
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const std::span<const Packed> finer = levels_[level - 1];
    first /= kFanOut;
    last = ceil_div(last, kFanOut);
    for (Index bucket = first; bucket < last; ++bucket) {
      const Index from = bucket * kFanOut;
      levels_[level][bucket] = pack(merge(finer.subspan(from, std::min(kFanOut, std::ssize(finer) - from))));
    }
  }
}

Peak PeakPyramid::peak(FrameRange range) const {
  std::size_t level = 0;
  Frame bucket_frames = kBucketFrames;
  for (; level + 1 < levels_.size() && bucket_frames * kFanOut * 2 <= range.length(); ++level)
    bucket_frames *= kFanOut;
  const std::span<const Packed> buckets = levels_[level];
  const FrameRange used =
      FrameRange{floor_div(range.start, bucket_frames), ceil_div(range.end, bucket_frames)}.within(
          {0, std::ssize(buckets)});
  return used.empty() ? Peak{} : merge(buckets.subspan(used.start, used.length()));
}

}  // namespace unbraid
