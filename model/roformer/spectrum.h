#pragma once

#include "dsp/signal/stft.h"
#include "model/layers/band_layers.h"
#include "model/roformer/config.h"

namespace unbraid::roformer {

/// The way from audio to a spectrum, and from that spectrum and a stem's masks back to audio. Within a
/// column, each bin holds the real and the imaginary part of each channel in turn.
class Spectrum {
 public:
  /// `bands` are in bins.
  Spectrum(const Config& config, std::vector<ColumnRun> bands);

  /// Where each band lies among the values of a column.
  std::vector<ColumnRun> band_values() const;

  Index columns_for(Frame frames) const { return frames / stft_.hop() + 1; }

  /// [1, columns, values].
  Tensor analyse(ConstAudioView mix, Workspace& workspace) const;

  /// `masks` has each band's complex mask in turn. Where bands overlap, their masks are averaged.
  void synthesise(ConstMatrixView spectrum, ConstMatrixView masks, AudioView stem,
                  Workspace& workspace) const;

 private:
  Stft stft_;
  Index values_per_bin_;
  std::vector<ColumnRun> bands_;
  std::vector<float> shares_;  // by bin: one over the number of its bands, or 0 if it is cleared
};

}  // namespace unbraid::roformer
