#include "app/plugin/core/engine.h"

#include <algorithm>

#include "dsp/base/text.h"

namespace unbraid::plugin {

Engine::Engine(ModelFinder find_model)
    : live_model_(find_model(std::string(kBuiltinModel))), planner_(capture_, std::move(find_model)) {}

std::shared_ptr<SignalPath> Engine::signal_path() const {
  const std::lock_guard lock(mutex_);
  return path_;
}

void Engine::expect_rate(int rate) {
  // A rate that is not supported is only delayed, and needs no more than a delay line of a sane size.
  rate_ = std::clamp(rate, 1000, 4 * kMaxRate);
}

void Engine::prepare(Format format) {
  expect_rate(format.rate);
  format.rate = rate_;
  release();
  reset();
  std::shared_ptr<SignalPath> path = signal_path();
  if (path && path->format() == format) return;
  planner_.set_format(format);
  path = std::make_shared<SignalPath>(format, live_model_, capture_, planner_);
  const std::lock_guard lock(mutex_);
  path_.swap(path);
}

bool Engine::process(const Buses& buses, const Transport& transport, const Controls& controls) {
  if (!path_ || std::ssize(buses.input) != path_->format().channels) return false;
  if (must_reset_.exchange(false)) path_->reset();
  path_->process(buses, transport, controls, mode(), is_locked_ || !path_->format().is_supported());
  return true;
}

void Engine::release() {
  if (const auto path = signal_path()) path->captured().recorder().finish();
}

void Engine::set_model(const std::string& name) {
  planner_.set_model(name);
  ++model_changes_;
}

void Engine::add_clip(const Clip& clip) {
  release();
  capture_.add(clip);
}

void Engine::clear_capture() {
  const auto path = signal_path();
  Clips cleared = path ? path->captured().recorder().clips_so_far() : capture_.clips();
  replace_capture({});
  const std::lock_guard lock(mutex_);
  cleared_.swap(cleared);
}

void Engine::undo_clear() {
  for (const Clip& clip : take_cleared()) add_clip(clip);
}

Clips Engine::take_cleared() {
  const std::lock_guard lock(mutex_);
  return std::exchange(cleared_, {});
}

void Engine::replace_capture(Clips clips) {
  if (const auto path = signal_path()) path->captured().recorder().discard();
  capture_.restore(std::move(clips));
  take_cleared();
  save_problem_.set({});
}

std::string Engine::save(const Settings& settings) {
  if (const std::lock_guard lock(mutex_); is_locked_) return unreadable_bytes_;
  const auto path = signal_path();
  const State state{settings, planner_.model(),
                    path ? path->captured().recorder().clips_so_far() : capture_.clips()};
  save_problem_.set({});
  for (const Clip& clip : state.clips) {
    try {
      if (clip.recording) clip.recording->keep();
    } catch (const Error& error) {
      save_problem_.set(concat("The capture was not saved with the song. ", error.what()));
    }
  }
  return encode_state(state);
}

std::optional<Settings> Engine::restore(std::string_view bytes) {
  State state;
  try {
    state = decode_state(bytes);
  } catch (const Error& error) {
    const std::lock_guard lock(mutex_);
    unreadable_bytes_ = bytes;
    unreadable_reason_ = error.what();
    is_locked_ = true;
    return std::nullopt;
  }
  replace_capture(std::move(state.clips));
  planner_.set_model(state.model);
  set_mode(state.settings.mode);
  is_locked_ = false;
  return state.settings;
}

void Engine::start_afresh() {
  replace_capture({});
  is_locked_ = false;
}

Status Engine::status() {
  Status status{.mode = mode(),
                .model = planner_.model(),
                .playhead = planner_.playhead(),
                .clips = capture_.clips(),
                .takes = planner_.takes(),
                .missing = capture_.missing(),
                .problem = save_problem_.text()};
  const auto note = [&](const std::string& problem) {
    if (status.problem.empty()) status.problem = problem;
  };
  if (const auto path = signal_path()) {
    const Recorder& recorder = path->captured().recorder();
    status.format = path->format();
    status.hearing = path->hearing();
    status.bypassed = path->is_bypassed();
    status.recording = recorder.recording();
    status.bounce_again = recorder.bounce_was_incomplete();
    note(status.mode == Mode::live ? path->live().problem() : recorder.problem());
    note(path->captured().pages().problem());
  }
  for (const auto& take : *status.takes) note(take->problem());
  const std::lock_guard lock(mutex_);
  if (is_locked_) status.unreadable_state = unreadable_reason_;
  status.can_undo_clear = !cleared_.empty();
  return status;
}

float Engine::take_peak(int stem) {
  const auto path = signal_path();
  return path ? path->take_peak(stem) : 0;
}

}  // namespace unbraid::plugin
