#include "dsp/signal/audio_source.h"

#include <algorithm>

namespace unbraid {

void AudioSource::read(Frame start, AudioView out) {
  assert(out.channels() == shape().channels);
  const Frame first = std::clamp<Frame>(-start, 0, out.frames());
  const Frame last = std::clamp<Frame>(shape().frames - start, first, out.frames());
  silence(out.frame_range(0, first));
  silence(out.frame_range(last, out.frames() - last));
  if (last > first) read_inside(start + first, out.frame_range(first, last - first));
}

AudioBuffer AudioSource::read_all() {
  AudioBuffer audio(shape().channels, shape().frames);
  read(0, audio);
  return audio;
}

void BufferSource::read_inside(Frame start, AudioView out) {
  copy(audio_.view().frame_range(start, out.frames()), out);
}

void BlockSource::read_inside(Frame start, AudioView out) {
  for (Frame done = 0; done < out.frames();) {
    const Frame offset = (start + done) % block_frames_;
    if (const Frame block_start = start + done - offset; block_start != held_start_) {
      held_start_ = -1;  // in case the computation throws half way
      compute_block(block_start, held_.reshape(out.channels(), block_frames_));
      held_start_ = block_start;
    }
    const Frame count = std::min(block_frames_ - offset, out.frames() - done);
    copy(held_.view().frame_range(offset, count), out.frame_range(done, count));
    done += count;
  }
}

}  // namespace unbraid
