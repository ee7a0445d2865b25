#pragma once

#include "dsp/base/thread_pool.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Another source at a new rate, with no delay. Its length is rounded up. The source must outlive it.
class ResampledSource final : public BlockSource {
 public:
  ResampledSource(AudioSource& source, int rate, Workers workers = {});

  AudioShape shape() const override { return shape_; }

 private:
  /// Lengths in source frames. Both are whole periods of the two rates, so blocks meet on a shared sample.
  struct Grid {
    Frame block;
    Frame margin;  // read on each side of a block, to cover the filter
  };

  ResampledSource(AudioSource& source, int rate, Workers workers, Grid grid);
  static Grid grid_for(int from_rate, int to_rate);
  void compute_block(Frame start, AudioView block) override;

  AudioSource& source_;
  AudioShape shape_;
  Workers workers_;
  Grid grid_;
  AudioBuffer input_;
  AudioBuffer output_;
};

}  // namespace unbraid
