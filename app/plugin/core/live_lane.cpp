#include "app/plugin/core/live_lane.h"

#include <algorithm>

#include "dsp/base/error.h"

namespace unbraid::plugin {

Frame live_latency(int rate) {
  // The model needs about 250 ms, resampling up to 70 and a host's block 50. The rest is the worker's slack.
  // Some hosts compensate no more than this many frames at the single rates.
  constexpr Frame kHostLimit = 16383;
  const Frame longest = Frame{rate} * 2 / 5;
  return rate <= 44100 ? std::min(longest, kHostLimit) : longest;
}

LiveLane::LiveLane(Format format, std::shared_ptr<LazyModel> model)
    : format_(format),
      latency_(live_latency(format.rate)),
      to_worker_(format.channels, 2 * latency_),
      from_worker_(kStems * format.channels, 4 * latency_),
      dry_(format.channels, latency_ + kSliceFrames),
      stems_(kStems * format.channels, latency_ + kSliceFrames),
      model_(std::move(model)),
      worker_([this](const std::stop_token& stop) { return work(stop); }) {}

void LiveLane::reset() {
  dry_.clear();
  start_pass();
}

void LiveLane::start_pass() {
  ++pass_;
  pass_start_ = clock_;
  pass_follows_gap_ = false;
  arrived_ = {clock_, clock_};
  level_ = 0;
}

Hearing LiveLane::process(ConstAudioView input, const Place& place, const Rendered& out) {
  // A bounce must not depend on what was played before it.
  if (place.starts_bounce) start_pass();
  const Frame first = clock_ - latency_;
  const Frame fade = format_.fade_frames();
  dry_.write(clock_, input);
  dry_.read(first, out.dry);
  send(input, place.offline);
  collect();
  if (place.offline) wait_for(first + input.frames() + fade);
  stems_.read(first, out.stems);

  bool late = false;
  for (Frame frame = 0; frame < input.frames(); ++frame) {
    const Frame position = first + frame;
    const bool on_time_start = position == pass_start_ && !pass_follows_gap_;
    // The level never exceeds the frames in hand, so a fade always ends before the stems do.
    const Frame in_hand = arrived_.contains(position) ? arrived_.end - position : 0;
    level_ = std::min({on_time_start ? fade : level_ + 1, fade, in_hand});
    out.wet[frame] = static_cast<float>(level_) / static_cast<float>(fade);
    late = late || (level_ < fade && (position >= pass_start_ || pass_follows_gap_));
  }
  if (late) ++late_slices_;
  return late ? Hearing::late : Hearing::preview;
}

Hearing LiveLane::pass_dry(ConstAudioView input, const Rendered& out) {
  dry_.write(clock_, input);
  dry_.read(clock_ - latency_, out.dry);
  std::ranges::fill(out.wet, 0.0F);
  clock_ += input.frames();
  start_pass();
  return Hearing::stopped;
}

void LiveLane::send(ConstAudioView input, bool offline) {
  const Slice slice{pass_, clock_, offline, input};
  bool sent = to_worker_.push(slice);
  for (; offline && !sent; sent = to_worker_.push(slice)) {
    worker_.wake();
    answer_.wait(Worker::Pause(100));
    collect();
  }
  clock_ += input.frames();
  if (sent) {
    sent_ += input.frames();
  } else {
    // The worker is so far behind that it had better drop what it has. The stems in hand are still good.
    ++pass_;
    pass_start_ = clock_;
    pass_follows_gap_ = true;
  }
  if (clock_ % kSliceFrames < input.frames()) worker_.wake();
}

void LiveLane::collect() {
  while (const auto slice = from_worker_.pop()) {
    if (slice->pass != pass_) continue;
    if (slice->position != arrived_.end) arrived_.start = slice->position;
    arrived_.end = slice->range().end;
    stems_.write(slice->position, slice->audio);
  }
}

void LiveLane::wait_for(Frame end) {
  while (end > pass_start_ && arrived_.end < end && failed_pass_ != pass_) {
    worker_.wake();
    answer_.wait(Worker::Pause(100));
    collect();
  }
}

Worker::Pause LiveLane::work(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const auto slice = to_worker_.pop();
    if (!slice) break;
    try {
      if (slice->pass == pass_ && slice->pass != failed_pass_) separate(*slice);
    } catch (const std::exception& error) {
      problem_.set(error.what());
      failed_pass_ = slice->pass;
    }
    answered_ += slice->audio.frames();
    answer_.ring();
  }
  return std::chrono::hours(1);
}

void LiveLane::separate(const Slice& slice) {
  if (slice.pass != next_answer_.pass) {
    const Model& model = model_->get();
    if (model.only_network() == nullptr) throw Error("only a single network can run live");
    separator_ =
        std::make_unique<LiveSeparator>(model.only_network()->network, format_.rate, format_.channels);
    if (separator_->latency() + format_.fade_frames() > latency_) {
      throw Error("the model looks too far ahead to run live");
    }
    layout_ = model.layout();
    next_answer_ = slice;
    problem_.set({});
  }
  separator_->push(slice.audio);
  while (const Frame frames = std::min(separator_->available(), kSliceFrames)) {
    separator_->pull(pulled_.reshape(layout_.leaf_count() * format_.channels, frames));
    silence(mapped_.reshape(kStems * format_.channels, frames));
    add_as_plugin_stems(layout_, pulled_, mapped_);
    next_answer_.audio = mapped_;
    from_worker_.push(next_answer_);  // it has room for all that the other queue and the model can hold
    next_answer_.position += frames;
  }
}

}  // namespace unbraid::plugin
