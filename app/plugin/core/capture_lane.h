#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "app/plugin/core/page_cache.h"
#include "app/plugin/core/recorder.h"
#include "app/plugin/core/stem_matcher.h"

namespace unbraid::plugin {

/// Capture mode: records what is new, and plays the stems of what is not.
class CaptureLane {  // NOLINT(clang-analyzer-optin.performance.Padding): members are grouped by thread
 public:
  CaptureLane(Format format, Capture& capture, TakePlanner& planner);

  /// For the callback, which waits only in a bounce. A slice does not cross from one page to the next.
  Hearing process(ConstAudioView input, const Place& place, const Rendered& out);

  Recorder& recorder() { return recorder_; }
  PageCache& pages() { return pages_; }

 private:
  const StemPage* bounce_page(Index page, bool starts_pass);
  Worker::Pause forget_ended_bounce();

  Format format_;
  TakePlanner& planner_;
  Recorder recorder_;
  PageCache pages_;
  StemMatcher matcher_;
  std::atomic<bool> bouncing_ = false;

  // A pass of a bounce reads the takes as they were at its start, whatever it adds to them on its way.
  std::mutex bounce_mutex_;
  std::shared_ptr<const Takes> bounce_takes_;
  std::optional<Index> bounce_page_number_;
  StemPage bounce_page_;
  Worker tidier_;
};

}  // namespace unbraid::plugin
