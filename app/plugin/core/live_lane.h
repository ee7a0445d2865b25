#pragma once

#include <atomic>
#include <memory>

#include "app/plugin/core/delay_lines.h"
#include "app/plugin/core/playhead.h"
#include "app/plugin/core/shared.h"
#include "app/plugin/core/slice_queue.h"
#include "app/plugin/core/worker.h"
#include "model/separation/live_separator.h"

namespace unbraid::plugin {

/// What live mode reports to the host. It depends on no model, so it is known before one is loaded.
Frame live_latency(int rate);

/// Live mode. The callback sends its input to a thread of the lane's own, and plays the stems that come back
/// exactly `live_latency` later. Where they have not come, it fades to the input, delayed by as much.
class LiveLane {  // NOLINT(clang-analyzer-optin.performance.Padding): members are grouped by thread
 public:
  /// The model is loaded when the first audio arrives.
  LiveLane(Format format, std::shared_ptr<LazyModel> model);

  // For the callback, which waits only in a bounce.

  Hearing process(ConstAudioView input, const Place& place, const Rendered& out);
  /// Only delays the input.
  Hearing pass_dry(ConstAudioView input, const Rendered& out);
  /// Forgets all the audio so far.
  void reset();

  // For any other thread.

  /// How many slices were not all stems.
  Index late_slices() const { return late_slices_; }
  /// How many frames of input have yet to go through the model, or to be dropped.
  Frame backlog() const { return sent_ - answered_; }
  std::string problem() const { return problem_.text(); }

 private:
  void start_pass();
  void send(ConstAudioView input, bool offline);
  void collect();
  void wait_for(Frame end);

  Worker::Pause work(const std::stop_token& stop);
  void separate(const Slice& slice);

  Format format_;
  Frame latency_;
  SliceQueue to_worker_;
  SliceQueue from_worker_;
  Doorbell answer_;
  std::atomic<Index> pass_ = 0;  // rises whenever the model must start afresh
  std::atomic<Index> failed_pass_ = -1;
  std::atomic<Index> late_slices_ = 0;
  std::atomic<Frame> sent_ = 0;
  std::atomic<Frame> answered_ = 0;
  Problem problem_;

  // The callback's. Positions count the frames that it has been given.
  Frame clock_ = 0;
  Frame pass_start_ = 0;
  bool pass_follows_gap_ = false;
  FrameRange arrived_;  // the stems that are here
  Frame level_ = 0;     // of the stems, in steps of a fade
  AudioHistory dry_;
  AudioHistory stems_;

  // The worker's.
  std::shared_ptr<LazyModel> model_;
  std::unique_ptr<LiveSeparator> separator_;
  Slice next_answer_{.pass = -1};
  StemLayout layout_;
  AudioBuffer pulled_;
  AudioBuffer mapped_;
  Worker worker_;
};

}  // namespace unbraid::plugin
