#pragma once

#include "dsp/base/thread_pool.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Stems with the residual of their mix folded back in. Both sources must outlive it.
class FoldedStems final : public BlockSource {
 public:
  FoldedStems(AudioSource& mix, AudioSource& stems, Workers workers);

  AudioShape shape() const override { return stems_.shape(); }

 private:
  void compute_block(Frame start, AudioView block) override;

  AudioSource& mix_;
  AudioSource& stems_;
  Workers workers_;
  AudioBuffer mix_buffer_;
  AudioBuffer stems_buffer_;
};

}  // namespace unbraid
