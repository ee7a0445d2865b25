#pragma once

#include <array>

#include "dsp/signal/stft.h"
#include "model/kernels/workspace.h"

namespace unbraid::masknet {

constexpr int kRate = 44100;
constexpr int kStems = 4;
constexpr Index kWindow = 4096;
constexpr Index kHop = 1024;
constexpr Index kLead = kWindow - kHop;  // so that no column looks past the hop that it ends with
constexpr Index kBins = kWindow / 2;     // the Nyquist bin is left out

/// The network sees bins pooled into rows, which widen with frequency.
struct RowBand {
  Index rows;
  Index bins_each;
};
constexpr std::array<RowBand, 6> kRowBands{{{256, 1}, {48, 4}, {40, 8}, {16, 16}, {16, 32}, {8, 64}}};
constexpr Index kRows = 384;
constexpr Index kLinearRows = kRowBands.front().rows;

/// Calls `visit(row, first bin, bins)` for each row.
template <class Visit>
void for_each_row(Visit visit) {
  Index row = 0;
  Index bin = 0;
  for (const RowBand& band : kRowBands) {
    for (Index count = 0; count < band.rows; ++count, bin += band.bins_each)
      visit(row++, bin, band.bins_each);
  }
}

/// A column is [2 channels, 2 * kBins]: real and imaginary parts in turn.
inline Complex bin_of(ConstMatrixView column, Index channel, Index bin) {
  return {column[channel][2 * bin], column[channel][2 * bin + 1]};
}

/// How far the phase of a tone at the centre of a bin turns in one hop.
inline Complex steady_turn(Index bin) {
  constexpr std::array<Complex, kWindow / kHop> kQuarters{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  return kQuarters[bin % std::ssize(kQuarters)];
}

/// The STFT that the network is trained on.
class Spectrum {
 public:
  const Stft& stft() const { return stft_; }

  void analyse(ConstAudioView mix, Index t, MatrixView column, Workspace& workspace) const;

  /// Adds `shares`, [stems * 2, 2 * kBins], to `stems` as column `t` of `columns`.
  void synthesise(ConstMatrixView shares, Index t, Index columns, AudioView stems,
                  Workspace& workspace) const;

 private:
  Stft stft_{hann_window(kWindow), kHop, kLead};
};

}  // namespace unbraid::masknet
