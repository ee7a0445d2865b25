#include "dsp/render/course.h"

#include "dsp/mix/crossfade.h"

namespace unbraid {
namespace {

constexpr Frame kSeamFrames = 512;

}  // namespace

Frame Course::laps_after(Frame frames) const {
  const Frame unlooped = range.start + frames;
  return loop && unlooped >= loop->end ? 1 + (unlooped - loop->end) / loop->length() : 0;
}

Frame Course::position_after(Frame frames) const {
  if (!loop) return std::min(range.start + frames, range.end);
  return range.start + frames - laps_after(frames) * loop->length();
}

void CourseReader::read_next(AudioView out) {
  for (Frame done = 0; done < out.frames();) {
    if (loop_ && next_ == loop_->end) {
      source_.read(next_, tail_.reshape(out.channels(), std::min(kSeamFrames, loop_->length())));
      tail_used_ = 0;
      next_ = loop_->start;
      if (on_lap) on_lap();
    }
    const Frame wanted = out.frames() - done;
    const AudioView part = out.frame_range(done, loop_ ? std::min(wanted, loop_->end - next_) : wanted);
    source_.read(next_, part);
    if (const Frame count = std::min(tail_.frames() - tail_used_, part.frames()); count > 0) {
      const AudioView head = part.frame_range(0, count);
      crossfade(tail_.view().frame_range(tail_used_, count), head, head, tail_used_, tail_.frames());
      tail_used_ += count;
    }
    next_ += part.frames();
    done += part.frames();
  }
}

}  // namespace unbraid
