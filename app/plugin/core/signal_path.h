#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <span>

#include "app/plugin/core/capture_lane.h"
#include "app/plugin/core/live_lane.h"
#include "dsp/mix/mixer.h"

namespace unbraid::plugin {

/// A host's buffers for one block, a pointer a channel. An output may be the input's memory.
struct Buses {
  Frame frames = 0;
  std::span<const float* const> input;
  std::span<float* const> remix;
  /// Empty where the host has not enabled one. They always sum to the remix.
  std::array<std::span<float* const>, kStems> stems;
};

struct Controls {
  StemStrips strips;
  /// The user's hand is on them in the editor, so they act at once instead of in time with the input.
  bool by_hand = false;
  bool bypassed = false;
};

/// All that the callback runs, for one format: either mode, then the mixer and the buses.
/// The dry signal comes out on the `other` bus as well as the remix, so that no routing loses it.
class SignalPath {  // NOLINT(clang-analyzer-optin.performance.Padding): members are grouped by thread
 public:
  SignalPath(Format format, std::shared_ptr<LazyModel> live_model, Capture& capture, TakePlanner& planner);

  Format format() const { return format_; }

  /// While `idle`, it passes the dry signal at the mode's latency, and captures nothing.
  void process(const Buses& buses, const Transport& transport, const Controls& controls, Mode mode,
               bool idle);

  // For any thread.

  /// The next block continues nothing.
  void reset() { must_reset_ = true; }
  /// What is heard. A reason for the dry signal stays a moment, to be read.
  Hearing hearing() const;
  bool is_bypassed() const { return bypassed_; }
  float take_peak(int stem) { return peaks_[stem].exchange(0); }

  LiveLane& live() { return live_; }
  CaptureLane& captured() { return captured_; }

 private:
  void mix(const Rendered& rendered, bool bypassed);
  void deliver(ConstAudioView stems, const Buses& buses, Frame first);
  void report(Hearing hearing, Frame frames);

  Format format_;
  LiveLane live_;
  CaptureLane captured_;
  std::atomic<bool> must_reset_ = true;
  std::atomic<Hearing> hearing_ = Hearing::stopped;
  std::atomic<std::chrono::steady_clock::time_point> last_call_{};
  std::atomic<bool> bypassed_ = false;
  std::array<std::atomic<float>, kStems> peaks_{};

  // The callback's.
  Mode mode_ = Mode::live;
  Playhead playhead_;
  StripDelay strip_delay_;
  Mixer mixer_;
  Frame engaged_ = 0;  // 0 is bypassed, in steps of a fade
  Frame hearing_held_ = 0;
  AudioBuffer input_;
  AudioBuffer dry_;
  AudioBuffer stems_;
  AudioBuffer remix_;
  std::array<float, kSliceFrames> wet_{};
};

}  // namespace unbraid::plugin
