#include "app/plugin/core/delay_lines.h"

#include <algorithm>

#include "dsp/base/index.h"

namespace unbraid::plugin {
namespace {

Index wrapped(Index position, Index size) {
  return position - floor_div(position, size) * size;
}

}  // namespace

void AudioHistory::write(Frame position, ConstAudioView audio) {
  const Frame start = wrapped(position, audio_.frames());
  const Frame head = std::min(audio.frames(), audio_.frames() - start);
  const Frame tail = audio.frames() - head;
  copy(audio.frame_range(0, head), audio_.view().frame_range(start, head));
  copy(audio.frame_range(head, tail), audio_.view().frame_range(0, tail));
}

void AudioHistory::read(Frame position, AudioView out) const {
  const Frame start = wrapped(position, audio_.frames());
  const Frame head = std::min(out.frames(), audio_.frames() - start);
  const Frame tail = out.frames() - head;
  copy(audio_.view().frame_range(start, head), out.frame_range(0, head));
  copy(audio_.view().frame_range(0, tail), out.frame_range(head, tail));
}

StripDelay::StripDelay(Frame delay) : delay_(delay), cells_((delay + kSliceFrames) / kCellFrames + 3) {}

StemStrips& StripDelay::cell(Frame position) {
  return cells_[wrapped(floor_div(position, kCellFrames), std::ssize(cells_))];
}

const StemStrips& StripDelay::step(const StemStrips& strips, Frame frames) {
  if (strips != latest_) last_change_ = clock_ + frames;
  latest_ = strips;
  const Frame first = clock_;
  clock_ += frames;
  for (Frame position = round_up(first, kCellFrames); position < clock_; position += kCellFrames) {
    cell(position) = strips;
  }
  return cell(first - delay_);
}

void StripDelay::overtake(const StemStrips& strips) {
  const Frame span = std::ssize(cells_) * kCellFrames;
  if (strips == latest_ && clock_ - last_change_ >= span) return;
  std::ranges::fill(cells_, strips);
  latest_ = strips;
  last_change_ = clock_ - span;
}

}  // namespace unbraid::plugin
