#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/signal/audio_queue.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Turns a stream down around its peaks, so that no sample passes a ceiling. It looks 5 ms ahead and takes
/// out that delay. All channels get one gain, so stems still fit together. Away from a peak it changes no
/// bit, and what it gives does not depend on how the stream is cut.
class Limiter {
 public:
  Limiter(int rate, int channels, float ceiling = 1);

  /// Fills `out`. `produce` fills a view with the next of the input.
  void pull(AudioView out, FunctionRef<void(AudioView)> produce);

 private:
  /// In fixed point, so that a running sum of gains comes back to exactly 1.
  using Gain = std::int64_t;
  static constexpr Gain kUnity = 1 << 24;

  struct Demand {
    Frame frame;
    Gain gain;
  };

  /// Takes the peak of the next frame, and gives the gain for the frame that is leaving the look-ahead.
  float next_gain(float peak);

  float ceiling_;
  Frame attack_frames_;
  Frame hold_frames_;
  Gain release_step_;

  AudioQueue waiting_;
  Frame seen_ = 0;
  std::deque<Demand> demands_;  // those in force, the deepest first
  Gain envelope_ = kUnity;
  std::vector<Gain> recent_;  // the envelope over the attack, as a ring
  Gain recent_sum_;
};

/// Another source with a gain, and then through a Limiter. Read it in order: a step back starts again from
/// the top.
class LimitedSource final : public AudioSource {
 public:
  /// The source must outlive it.
  LimitedSource(AudioSource& source, float gain, float ceiling)
      : source_(source), gain_(gain), ceiling_(ceiling) {}

  AudioShape shape() const override { return source_.shape(); }

 private:
  void read_inside(Frame start, AudioView out) override;
  void read_next(AudioView out);

  AudioSource& source_;
  float gain_;
  float ceiling_;
  std::optional<Limiter> limiter_;
  Frame taken_ = 0;
  Frame given_ = 0;
};

}  // namespace unbraid
