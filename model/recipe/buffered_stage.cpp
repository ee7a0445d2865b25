#include "model/recipe/buffered_stage.h"

#include <algorithm>

namespace unbraid {

std::int64_t ScratchBlocks::position(Index block, int channel, Frame offset) const {
  return ((block * channels_ + channel) * kStageBlock + offset) * Frame{sizeof(float)};
}

void ScratchBlocks::write(Index block, const AudioBuffer& audio) {
  for (int channel = 0; channel < channels_; ++channel)
    file_.write(position(block, channel, 0), std::as_bytes(audio[channel]));
  written_[block] = true;
}

bool ScratchBlocks::read(Index block, Frame offset, AudioView out) {
  if (!written_[block]) return false;
  for (int channel = 0; channel < channels_; ++channel)
    file_.read(position(block, channel, offset), std::as_writable_bytes(out[channel]));
  return true;
}

void BufferedStage::read_inside(Frame start, AudioView out) {
  for (Frame done = 0; done < out.frames();) {
    const Index block = (start + done) / kStageBlock;
    const Frame offset = (start + done) % kStageBlock;
    const AudioView part = out.frame_range(done, std::min(kStageBlock - offset, out.frames() - done));
    if (!store_.read(block, offset, part)) {
      stage_.read(block * kStageBlock, block_.reshape(out.channels(), kStageBlock));
      store_.write(block, block_);
      copy(block_.view().frame_range(offset, part.frames()), part);
    }
    done += part.frames();
  }
}

}  // namespace unbraid
