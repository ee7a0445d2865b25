#pragma once

#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/signal/stft.h"
#include "model/kernels/workspace.h"

namespace unbraid::beats {

constexpr int kRate = 22'050;  // Hz
constexpr Index kHop = 441;
constexpr Index kMelBands = 128;

/// What Beat This! hears: log(1 + 1000 x) of the magnitudes in Slaney's mel triangles.
class FrontEnd {
 public:
  FrontEnd();

  /// Column `t` is centred on sample `t * kHop`.
  static Index columns_of(const AudioSource& song) { return 1 + song.shape().frames / kHop; }

  /// Fills `out`, [columns, kMelBands], from column `first` of a mono song at kRate. Columns outside it are
  /// 0.
  void read(AudioSource& song, Index first, MatrixView out, Workspace& workspace) const;

 private:
  struct Triangle {
    Index first_bin = 0;
    std::vector<float> weights;
  };

  Stft stft_;
  std::vector<Triangle> triangles_;
};

}  // namespace unbraid::beats
