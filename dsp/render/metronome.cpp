#include "dsp/render/metronome.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/music/bars.h"
#include "dsp/music/corrections.h"

namespace unbraid {
namespace {

/// Like a wood block: a tone that starts at once and dies away.
std::vector<float> click_sound(double hertz, double amplitude, int rate) {
  constexpr double kSeconds = 0.05;
  constexpr double kDecaySeconds = 0.007;
  std::vector<float> sound(static_cast<std::size_t>(kSeconds * rate));
  for (std::size_t frame = 0; frame < sound.size(); ++frame) {
    const double time = static_cast<double>(frame) / rate;
    const double envelope = amplitude * std::exp(-time / kDecaySeconds);
    sound[frame] = static_cast<float>(envelope * std::sin(2 * std::numbers::pi * hertz * time));
  }
  return sound;
}

std::vector<Tick> beats_in_frames(const BeatGrid& grid, int rate) {
  std::vector<Tick> ticks;
  ticks.reserve(grid.beats.size());
  for (int beat = 0; beat < std::ssize(grid.beats); ++beat)
    ticks.push_back({std::llround(grid.beats[beat] * rate), bar_place(grid, beat).beat == 0});
  return ticks;
}

std::size_t first_tick_from(const std::vector<Tick>& ticks, Frame frame) {
  return std::ranges::lower_bound(ticks, frame, {}, &Tick::frame) - ticks.begin();
}

}  // namespace

CountIn count_in_for(const Arrangement& arrangement, Frame start, int rate) {
  if (arrangement.click.count_in_bars == 0 || !arrangement.grid || arrangement.grid->empty()) return {};
  const BeatGrid& grid = *arrangement.grid;
  const double start_seconds = static_cast<double>(start) / rate;
  const int entry = beat_from(grid, start_seconds);
  const double bar_seconds = grid.time_of(entry + grid.meter) - grid.time_of(entry);
  const double period = std::clamp(bar_seconds / grid.meter, 60 / kFastestBpm, 60 / kSlowestBpm);
  const double until_entry = std::clamp(grid.time_of(entry) - start_seconds, 0.0, period);
  const int count = arrangement.click.count_in_bars * grid.meter + bar_place(grid, entry).beat % grid.meter;

  const auto frames_of = [&](double seconds) { return std::llround(seconds * rate / arrangement.speed); };
  CountIn count_in{.frames = frames_of(count * period - until_entry)};
  for (int beat = 0; beat < count; ++beat)
    count_in.ticks.push_back({frames_of(beat * period), beat % grid.meter == 0});
  return count_in;
}

Metronome::Metronome(const Arrangement& arrangement, const Course& course, int rate)
    : click_(arrangement.click),
      speed_(arrangement.speed),
      course_(course),
      sounds_{click_sound(1320, 0.35, rate), click_sound(1760, 0.5, rate)} {
  if (course.counted_in) count_in_ = count_in_for(arrangement, course.range.start, rate);
  if (arrangement.grid) beats_ = beats_in_frames(*arrangement.grid, rate);
  beats_.resize(first_tick_from(beats_, course.loop.value_or(course.range).end));
  beat_ = first_tick_from(beats_, course.range.start);
  upcoming_ = next_beat();
}

std::optional<Tick> Metronome::next_beat() {
  if (beat_ == beats_.size() && course_.loop) {
    beat_ = first_tick_from(beats_, course_.loop->start);
    ++laps_;
  }
  if (beat_ == beats_.size()) return std::nullopt;
  const Tick beat = beats_[beat_];
  ++beat_;
  const Frame looped = course_.loop ? laps_ * course_.loop->length() : 0;
  const auto travelled = static_cast<double>(beat.frame + looped - course_.range.start);
  return Tick{count_in_.frames + std::llround(travelled / speed_), beat.accented};
}

void Metronome::start_strokes_before(Frame end) {
  const float gain = gain_from_db(click_.gain_db);
  for (; counted_ < count_in_.ticks.size() && count_in_.ticks[counted_].frame < end; ++counted_)
    sounding_.push_back({count_in_.ticks[counted_], gain});
  for (; upcoming_ && upcoming_->frame < end; upcoming_ = next_beat()) {
    if (click_.on) sounding_.push_back({*upcoming_, gain});
  }
}

void Metronome::add_next(AudioView out) {
  const FrameRange block{now_, now_ + out.frames()};
  start_strokes_before(block.end);
  const auto range_of = [this](const Stroke& stroke) {
    return FrameRange{stroke.tick.frame,
                      stroke.tick.frame + std::ssize(sounds_[stroke.tick.accented ? 1 : 0])};
  };
  for (const Stroke& stroke : sounding_) {
    const std::vector<float>& sound = sounds_[stroke.tick.accented ? 1 : 0];
    const FrameRange heard = range_of(stroke).within(block);
    for (int channel = 0; channel < out.channels(); ++channel) {
      for (Frame frame = heard.start; frame < heard.end; ++frame)
        out[channel][frame - block.start] += stroke.gain * sound[frame - stroke.tick.frame];
    }
  }
  std::erase_if(sounding_, [&](const Stroke& stroke) { return range_of(stroke).end <= block.end; });
  now_ = block.end;
}

}  // namespace unbraid
