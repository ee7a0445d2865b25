#pragma once

#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "dsp/mix/arrangement.h"

namespace unbraid {

/// Gain, pan, mute and solo for mono or stereo stems, with peak meters. After construction it never
/// allocates, locks or throws. One thread sets and runs it; any thread may read the meters.
///
/// A change is a ramp of 20 ms, which does not depend on how the audio is cut into calls. Pan is a balance:
/// it turns one side down, so a default strip changes no sample. It has no effect on a mono output.
class Mixer {
 public:
  Mixer(int stems, int rate);

  /// One strip for each stem. Cheap enough to call before every block.
  void set(std::span<const Strip> strips);
  /// Ends the ramps at once, as before the first block.
  void settle();

  /// Each stem by itself. `out` may be `stems`, or stereo where `stems` is mono.
  void apply(ConstAudioView stems, AudioView out);
  /// The sum of the stems. `out` does not overlap `stems`, and may be stereo where they are mono.
  void mix(ConstAudioView stems, AudioView out);

  /// The largest sample of a stem, after its strip, since the last call.
  float take_peak(int stem) { return lanes_[stem].peak.exchange(0); }

 private:
  struct Ramp {
    float from = 1;
    float to = 1;
    Frame left = 0;  // frames until it reaches `to`
  };

  struct Lane {
    std::array<Ramp, 3> ramps;  // left, right, mono
    std::atomic<float> peak = 0;
  };

  float gain_at(const Ramp& ramp, Frame left) const;
  template <bool Accumulate>
  void run_stem(int stem, ConstAudioView in, AudioView out);

  std::vector<Lane> lanes_;
  Frame ramp_frames_;
};

}  // namespace unbraid
