#include "app/plugin/core/capture_lane.h"

#include <algorithm>

namespace unbraid::plugin {

CaptureLane::CaptureLane(Format format, Capture& capture, TakePlanner& planner)
    : format_(format),
      planner_(planner),
      recorder_(format, capture),
      pages_(format, planner),
      matcher_(format),
      tidier_([this](const std::stop_token&) { return forget_ended_bounce(); }) {}

Hearing CaptureLane::process(ConstAudioView input, const Place& place, const Rendered& out) {
  const bool bouncing = place.offline && place.playing;
  const bool was_bouncing = bouncing_.exchange(bouncing);
  if (was_bouncing && !bouncing) tidier_.wake();
  planner_.set_playhead(place.position);
  if (!bouncing) pages_.follow(place.position, place.starts_pass);

  const Index page = floor_div(place.position, kPageFrames);
  const StemPage* stems = nullptr;
  if (place.playing)
    stems = bouncing ? bounce_page(page, place.starts_pass || !was_bouncing) : pages_.find(page);
  recorder_.hear(input, place);
  const Hearing hearing = matcher_.play(input, stems, place.position - page * kPageFrames,
                                        place.starts_pass || !place.playing, out);
  return place.playing ? hearing : Hearing::stopped;
}

const StemPage* CaptureLane::bounce_page(Index page, bool starts_pass) {
  const std::lock_guard lock(bounce_mutex_);
  if (starts_pass || !bounce_takes_) {
    recorder_.finish();
    bounce_takes_ = planner_.takes();
    bounce_page_number_.reset();
    for (const auto& take : *bounce_takes_) take->retry();
  }
  if (bounce_page_number_ != page) bounce_page_.fill_final(*bounce_takes_, page, format_.channels);
  bounce_page_number_ = page;
  return bounce_page_.quality == Quality::final ? &bounce_page_ : nullptr;
}

/// A callback in real time must not be the one to free them.
Worker::Pause CaptureLane::forget_ended_bounce() {
  const std::lock_guard lock(bounce_mutex_);
  if (!bouncing_) bounce_takes_.reset();
  return std::chrono::hours(1);
}

}  // namespace unbraid::plugin
