#include "app/engine/playback/voice.h"

#include <cmath>

namespace unbraid {
namespace {

constexpr int kRunUpsPerSecond = 10;
constexpr int kLastMomentsPerSecond = 20;

std::unique_ptr<ReadyStems> stems_to_hear(const Programme& programme) {
  if (programme.original || !programme.track) return nullptr;
  return std::make_unique<ReadyStems>(*programme.mix, *programme.track);
}

Course course_of(const Programme& programme, Frame start, bool counted_in) {
  const AudioShape shape = programme.mix->shape();
  Course course{.range = {start, shape.frames}};
  course.counted_in = counted_in && count_in_for(programme.arrangement, start, shape.rate).frames > 0;
  if (programme.loop) course.loop = programme.loop->within({0, programme.until.value_or(shape.frames)});
  if (course.loop && (course.loop->empty() || start >= course.loop->end)) course.loop.reset();
  // A stretcher that starts in the middle of a sound takes the cut for an attack, so it starts earlier,
  // unheard. After a count-in, that cut is an attack.
  if (programme.arrangement.is_stretched() && !course.counted_in)
    course.range.start -= std::min<Frame>(start, shape.rate / kRunUpsPerSecond);
  return course;
}

/// Whether one voice can go from one to the other, given that its stream can take their levels.
bool differ_only_in_levels(const Programme& one, const Programme& other) {
  const auto settings = [](const Programme& programme) {
    const Arrangement& arrangement = programme.arrangement;
    return std::tie(programme.mix, programme.track, programme.loop, programme.original, programme.until,
                    programme.trainer, arrangement.edits, arrangement.singers, arrangement.speed,
                    arrangement.semitones, arrangement.grid);
  };
  return settings(one) == settings(other);
}

}  // namespace

Voice::Voice(Programme programme, Frame start, bool counted_in)
    : programme_(std::move(programme)),
      ready_(stems_to_hear(programme_)),
      layout_(ready_ ? programme_.track->layout() : StemLayout(std::vector<Stem>(1))),
      end_(programme_.until.value_or(programme_.mix->shape().frames)),
      course_(course_of(programme_, start, counted_in)),
      run_up_(start - course_.range.start),
      edited_(ready_ ? *ready_ : *programme_.mix, layout_, programme_.arrangement.edits,
              programme_.arrangement.singers),
      stream_(edited_, layout_, programme_.arrangement, course_,
              {.outputs = {layout_.all_leaves()}, .mix = 0}, 2),
      limiter_(programme_.mix->shape().rate, 2) {
  if (ready_) stream_.reader().on_lap = [stems = ready_.get()] { stems->forget(); };
  if (run_up_ == 0) return;
  AudioBuffer unheard(2, std::llround(static_cast<double>(run_up_) / programme_.arrangement.speed));
  render(unheard);
}

bool Voice::adopt(const Programme& programme) {
  return differ_only_in_levels(programme_, programme) && stream_.set_levels(programme.arrangement);
}

void Voice::render(AudioView out) {
  limiter_.pull(out, [this](AudioView input) { stream_.pull(input); });
  rendered_ += out.frames();
}

Frame Voice::travelled() const {
  const Frame music = std::max<Frame>(rendered_ - stream_.count_in_frames(), 0);
  return std::llround(static_cast<double>(music) * programme_.arrangement.speed);
}

bool Voice::has_ended_a_pass() const {
  const Frame moment = programme_.mix->shape().rate / kLastMomentsPerSecond;
  // The run-up is rounded to frames of the output, which are up to kMaxSpeed frames of the source.
  const Frame first = run_up_ + static_cast<Frame>(kMaxSpeed);
  return course_.laps_after(travelled() + moment) > course_.laps_after(first + moment);
}

Frame Voice::position() const {
  return std::min(course_.position_after(travelled()), end_);
}

void Voice::take_peaks(std::span<float> peaks) {
  std::ranges::fill(peaks, 0);
  for (int stem = 0; stem < std::min<Index>(layout_.leaf_count(), std::ssize(peaks)); ++stem) {
    const float level = stream_.mixer().take_peak(stem);
    if (quality() != Quality::missing) peaks[stem] = level;
  }
}

}  // namespace unbraid
