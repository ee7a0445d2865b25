#include "model/masknet/spectrum.h"

#include <algorithm>
#include <cstring>

namespace unbraid::masknet {

void Spectrum::analyse(ConstAudioView mix, Index t, MatrixView column, Workspace& workspace) const {
  RealFft& fft = workspace.fft(kWindow);
  for (int channel = 0; channel < mix.channels(); ++channel) {
    stft_.analyse(mix[channel], t, Edge::zeros, fft);
    std::memcpy(column[channel], fft.bins().data(), kBins * sizeof(Complex));
  }
}

void Spectrum::synthesise(ConstMatrixView shares, Index t, Index columns, AudioView stems,
                          Workspace& workspace) const {
  RealFft& fft = workspace.fft(kWindow);
  for (int channel = 0; channel < stems.channels(); ++channel) {
    std::copy_n(shares[channel], 2 * kBins, reinterpret_cast<float*>(fft.bins().data()));
    fft.bins()[kBins] = 0;
    stft_.overlap_add(fft, t, columns, stems[channel]);
  }
}

}  // namespace unbraid::masknet
