#include "app/plugin/core/take_planner.h"

#include <algorithm>

namespace unbraid::plugin {

TakePlanner::TakePlanner(const Capture& capture, ModelFinder find_model)
    : capture_(capture),
      find_model_(std::move(find_model)),
      preview_(find_model_(std::string(kBuiltinModel))),
      wanted_{.model = preview_},
      worker_([this](const std::stop_token& stop) { return work(stop); }) {}

void TakePlanner::set_format(Format format) {
  const std::lock_guard lock(mutex_);
  wanted_.format = format;
}

void TakePlanner::set_model(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (name != wanted_.model->name() || wanted_.model->is_stale()) wanted_.model = find_model_(name);
  for (const auto& take : *takes_) take->retry();
  worker_.wake();
}

std::string TakePlanner::model() const {
  const std::lock_guard lock(mutex_);
  return wanted_.model->name();
}

std::shared_ptr<const Takes> TakePlanner::takes() {
  std::shared_ptr<const Takes> old;  // outlives the lock
  const std::lock_guard lock(mutex_);
  wanted_.revision = capture_.revision();
  wanted_.active = active_;
  if (wanted_ == planned_) return takes_;
  old = takes_;
  Takes takes;
  for (Clips& clips :
       group_into_takes(wanted_.active ? playable(capture_.clips(), wanted_.format) : Clips())) {
    const auto same = std::ranges::find_if(
        *old, [&](const auto& take) { return take->model() == wanted_.model && take->clips() == clips; });
    takes.push_back(same != old->end() ? *same
                                       : std::make_shared<Take>(std::move(clips), wanted_.model, preview_));
  }
  if (takes != *old) {
    takes_ = std::make_shared<Takes>(std::move(takes));
    worker_.wake();
  }
  planned_ = wanted_;
  return takes_;
}

Worker::Pause TakePlanner::work(const std::stop_token& stop) {
  constexpr Index kTakesAtOnce = 2;  // each has a workspace of its own while it works
  constexpr Frame kJumpFrames = 1 << 17;
  constexpr std::chrono::seconds kRetryAfter(10);

  held_ = takes();
  const Frame playhead = playhead_;
  const bool jumped = playhead < last_playhead_ || playhead > last_playhead_ + kJumpFrames;
  last_playhead_ = playhead;
  const auto now = std::chrono::steady_clock::now();
  const bool retry = now - last_retry_ > kRetryAfter;  // the user may have made room, or installed the model
  if (retry) last_retry_ = now;

  Takes queue = *held_;
  std::ranges::rotate(queue,
                      std::ranges::find_if(queue, [&](auto& take) { return take->range().end > playhead; }));
  Index working = std::ranges::count_if(queue, &Take::is_working);
  bool drew = false;
  for (const auto& take : queue) {
    if (retry) take->retry();
    if (jumped) take->seek(playhead);
    if (!take->is_working() && (working < kTakesAtOnce || take == queue.front())) {
      take->open(playhead, stop);
      if (take->is_working()) ++working;
    }
    if (draws_overviews_ && take->extend_overview()) drew = true;
  }
  return Worker::Pause(drew ? 10 : 100);
}

}  // namespace unbraid::plugin
