#pragma once

#include <cstdint>
#include <vector>

#include "dsp/mix/frame_range.h"

namespace unbraid {

/// What a column of pixels shows of a stretch of audio, over all of its channels.
struct Peak {
  float low = 0;
  float high = 0;
  float rms = 0;
};

Peak measure_peak(ConstAudioView audio);

/// Peaks of a whole song at every scale, so that any range is summed up from a few of them. Two hours at
/// 44.1 kHz take 10 MB. What has not been set is silence.
class PeakPyramid {
 public:
  static constexpr Frame kBucketFrames = 256;

  explicit PeakPyramid(Frame frames);

  /// Replaces the buckets from `first`.
  void set(Frame first, std::span<const Peak> buckets);

  /// Of `range` widened to whole buckets, at a scale that is finer than the range.
  Peak peak(FrameRange range) const;

 private:
  /// In steps of 1 / 8192, which leaves 12 dB of headroom.
  struct Packed {
    std::int16_t low = 0;
    std::int16_t high = 0;
    std::int16_t rms = 0;
  };

  static Packed pack(const Peak& peak);
  static Peak merge(std::span<const Packed> buckets);

  std::vector<std::vector<Packed>> levels_;  // each has a quarter of the buckets of the one before
};

}  // namespace unbraid
