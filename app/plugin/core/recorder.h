#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "app/plugin/core/capture.h"
#include "app/plugin/core/playhead.h"
#include "app/plugin/core/slice_queue.h"
#include "app/plugin/core/worker.h"
#include "dsp/signal/audio_queue.h"

namespace unbraid::plugin {

/// Compares what the host plays with the capture, on a thread of its own, and records what is new.
///
/// Silence replaces nothing, so muting a track loses no capture. Nor does a difference at the very start or
/// end of a pass in real time, which is the host's own fade.
class Recorder {  // NOLINT(clang-analyzer-optin.performance.Padding): members are grouped by thread
 public:
  Recorder(Format format, Capture& capture);

  /// For the callback, with every slice. It waits only in a bounce.
  void hear(ConstAudioView input, const Place& place);

  // These may wait, and account for all that has been heard.

  /// Adds what is being recorded to the capture.
  void finish();
  void discard();
  /// The capture's clips with what is being recorded laid over them.
  Clips clips_so_far();

  // These do not wait for the disk.

  /// What is being recorded.
  FrameRange recording() const { return {shown_start_, shown_end_}; }
  /// Whether the latest bounce met audio that had not been captured.
  bool bounce_was_incomplete() const { return bounce_incomplete_; }
  std::string problem() const { return problem_.text(); }

 private:
  struct Pass {
    Index number = -1;
    FrameRange heard;
    bool all_silent = true;
    bool failed = false;  // the disk refused it
  };

  /// What is being recorded. It stays in memory until it is sure to be wanted.
  struct Draft {
    FrameRange range;               // ends with the last frame that was new
    std::optional<Frame> rest_end;  // of the silence after that, if nothing else has followed
    bool fills_gap = false;
    std::optional<Frame> first_after_edge;  // the first new frame that is clear of the pass's start
    std::shared_ptr<Recording> recording;
    Frame written = 0;
  };

  enum class Novelty { none, changed, uncaptured, under_file };

  Worker::Pause work();
  void drain();
  void take_in(const Slice& slice);
  Novelty compare(const Slice& slice);
  void start_draft(const Slice& slice);
  bool draft_is_wanted(bool offline) const;
  void write_draft();
  std::optional<Clip> draft_clip();
  void end_draft(bool keep);

  Format format_;
  Capture& capture_;
  SliceQueue queue_;
  std::atomic<Index> passes_ = 0;  // the number of the one that is playing, or of the next
  bool in_pass_ = false;           // the callback's
  std::atomic<Frame> shown_start_ = 0;
  std::atomic<Frame> shown_end_ = 0;
  std::atomic<bool> bounce_incomplete_ = false;
  Problem problem_;

  std::mutex mutex_;  // guards the reading end of the queue, and the members below
  Clips known_;
  Index known_revision_ = -1;
  Pass pass_;
  std::optional<Draft> draft_;
  AudioQueue unwritten_;
  AudioBuffer captured_;
  std::chrono::steady_clock::time_point last_heard_;
  Worker worker_;
};

}  // namespace unbraid::plugin
