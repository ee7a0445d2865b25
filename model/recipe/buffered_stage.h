#pragma once

#include <memory>
#include <vector>

#include "dsp/base/index.h"
#include "dsp/os/file.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// A stage's stems are kept in blocks of this many frames.
constexpr Frame kStageBlock = 1 << 15;

/// Where the blocks of one stage are kept once they have been computed.
class BlockStore {
 public:
  virtual ~BlockStore() = default;

  /// `audio` is a whole block.
  virtual void write(Index block, const AudioBuffer& audio) = 0;
  /// Fills `out` from `offset` frames into a block. False if the block is not there.
  virtual bool read(Index block, Frame offset, AudioView out) = 0;
};

/// Blocks in a scratch file, so that a long song takes no more memory than a short one.
class ScratchBlocks final : public BlockStore {
 public:
  explicit ScratchBlocks(const AudioShape& shape)
      : channels_(shape.channels), written_(ceil_div(shape.frames, kStageBlock)) {}

  void write(Index block, const AudioBuffer& audio) override;
  bool read(Index block, Frame offset, AudioView out) override;

 private:
  std::int64_t position(Index block, int channel, Frame offset) const;

  int channels_;
  std::vector<bool> written_;
  File file_ = File::scratch();
};

/// A stage that computes each block once, however many read it and however far apart they are. A separator
/// alone remembers only a few seconds, and the stage that splits one of its stems reads a whole chunk ahead.
class BufferedStage final : public AudioSource {
 public:
  /// Both must outlive it.
  BufferedStage(AudioSource& stage, BlockStore& store) : stage_(stage), store_(store) {}

  AudioShape shape() const override { return stage_.shape(); }

 private:
  void read_inside(Frame start, AudioView out) override;

  AudioSource& stage_;
  BlockStore& store_;
  AudioBuffer block_;
};

}  // namespace unbraid
