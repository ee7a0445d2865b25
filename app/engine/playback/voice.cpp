#include "app/engine/playback/voice.h"

#include <cmath>

#include "dsp/mix/crossfade.h"

namespace unbraid {
namespace {

constexpr Frame kSeamFrames = 512;
constexpr int kRunUpsPerSecond = 10;

}  // namespace

Voice::Voice(Programme programme, Frame start)
    : programme_(std::move(programme)),
      layout_(programme_.original ? StemLayout(std::vector<Stem>(1)) : programme_.track->layout()),
      start_(start),
      end_(programme_.until.value_or(programme_.mix->shape().frames)),
      ready_(*programme_.mix, *programme_.track),
      edited_(programme_.original ? *programme_.mix : ready_, layout_, programme_.arrangement.edits,
              programme_.arrangement.singers),
      stream_(layout_,
              {programme_.mix->shape().rate, programme_.mix->shape().channels, 2, {layout_.all_leaves()}},
              programme_.arrangement),
      next_(start) {
  if (programme_.loop) loop_ = programme_.loop->within({0, end_});
  if (loop_ && (loop_->empty() || start >= loop_->end)) loop_.reset();
  if (!programme_.arrangement.is_stretched()) return;
  // A stretcher that starts in the middle of a sound takes the cut for an attack, so it starts earlier,
  // unheard.
  const Frame run_up = std::min<Frame>(start, programme_.mix->shape().rate / kRunUpsPerSecond);
  start_ = next_ = start - run_up;
  AudioBuffer unheard(2, std::llround(static_cast<double>(run_up) / programme_.arrangement.speed));
  render(unheard);
}

bool Voice::adopt(const Programme& programme) {
  programme_.arrangement.strips = programme.arrangement.strips;
  if (programme_ != programme) return false;
  stream_.mixer().set(programme_.arrangement.strips_for(layout_));
  return true;
}

void Voice::render(AudioView out) {
  stream_.pull(out, [this](AudioView block) { feed(block); });
  rendered_ += out.frames();
}

void Voice::feed(AudioView block) {
  for (Frame done = 0; done < block.frames();) {
    if (loop_ && next_ == loop_->end) {
      edited_.read(next_, tail_.reshape(block.channels(), std::min(kSeamFrames, loop_->length())));
      tail_used_ = 0;
      next_ = loop_->start;
      ready_.forget();
    }
    const Frame wanted = block.frames() - done;
    const AudioView part = block.frame_range(done, loop_ ? std::min(wanted, loop_->end - next_) : wanted);
    edited_.read(next_, part);
    if (const Frame count = std::min(tail_.frames() - tail_used_, part.frames()); count > 0) {
      const AudioView head = part.frame_range(0, count);
      crossfade(tail_.view().frame_range(tail_used_, count), head, head, tail_used_, tail_.frames());
      tail_used_ += count;
    }
    next_ += part.frames();
    done += part.frames();
  }
}

Frame Voice::position() const {
  const Frame unlooped = start_ + std::llround(static_cast<double>(rendered_) * programme_.arrangement.speed);
  if (!loop_ || unlooped < loop_->end) return std::min(unlooped, end_);
  return loop_->start + (unlooped - loop_->end) % loop_->length();
}

void Voice::take_peaks(std::span<float> peaks) {
  std::ranges::fill(peaks, 0);
  for (int stem = 0; stem < std::min<Index>(layout_.leaf_count(), std::ssize(peaks)); ++stem) {
    const float level = stream_.mixer().take_peak(stem);
    if (quality() != Quality::missing) peaks[stem] = level;
  }
}

}  // namespace unbraid
