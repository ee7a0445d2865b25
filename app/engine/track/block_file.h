#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "app/engine/track/stem_cache.h"
#include "dsp/base/index.h"
#include "dsp/signal/audio_source.h"
#include "model/recipe/buffered_stage.h"

namespace unbraid {

/// Stems are computed, stored and reported in blocks of this many frames.
constexpr Frame kTrackBlock = kStageBlock;

/// One entry of the stem cache: a table of checksums, then planar blocks of floats, filled in any order.
/// A block is checked when it is first read, so nothing need be synced, and damage costs only that block.
/// Any number of threads may read while one writes.
class BlockFile final : public BlockStore {
 public:
  BlockFile(const StemCache& cache, std::string key, const AudioShape& shape);

  Index blocks() const { return std::ssize(states_); }
  bool has(Index block) const { return states_[block] != State::absent; }

  void write(Index block, const AudioBuffer& audio) override;
  /// False if the block is absent, as a damaged one becomes.
  bool read(Index block, Frame offset, AudioView out) override {
    return read_channels(block, 0, offset, out);
  }
  /// The same for as many channels as `out` has, from `first` on.
  bool read_channels(Index block, int first, Frame offset, AudioView out);

 private:
  enum class State : unsigned char { absent, unchecked, sound };

  std::int64_t position(Index block, int channel = 0, Frame offset = 0) const;
  std::string checksum(Index block, std::span<const std::byte> bytes) const;
  bool is_sound(Index block) const;

  std::string key_;
  int channels_;
  std::vector<std::atomic<State>> states_;
  File file_;
};

}  // namespace unbraid
