#include "model/masknet/spectrum.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace unbraid::masknet {

void Spectrum::analyse(ConstAudioView mix, Index t, MatrixView column, Workspace& workspace) const {
  RealFft& fft = workspace.fft(kWindow);
  for (int channel = 0; channel < mix.channels(); ++channel) {
    stft_.analyse(mix[channel], t, Edge::zeros, fft);
    std::memcpy(column[channel], fft.bins().data(), kBins * sizeof(Complex));
  }
}

void Spectrum::synthesise(ConstMatrixView column, ConstMatrixView logits, Index t, Index columns,
                          AudioView stems, Workspace& workspace) const {
  const Tensor masks = workspace.matrix(kStems, 2 * kBins);
  for_each_row([&](Index row, Index first, Index bins) {
    const float largest = *std::max_element(logits[row], logits[row] + kStems);
    std::array<float, kStems> shares{};
    float total = 0;
    for (int stem = 0; stem < kStems; ++stem) total += shares[stem] = std::exp(logits[row][stem] - largest);
    for (int stem = 0; stem < kStems; ++stem)
      std::fill_n(masks.at(0, stem) + 2 * first, 2 * bins, shares[stem] / total);
  });
  RealFft& fft = workspace.fft(kWindow);
  auto* const masked = reinterpret_cast<float*>(fft.bins().data());
  for (int channel = 0; channel < stems.channels(); ++channel) {
    const float* const mix = column[channel % column.rows];
    std::transform(mix, mix + 2 * kBins, masks.at(0, channel / column.rows), masked, std::multiplies());
    fft.bins()[kBins] = 0;
    stft_.overlap_add(fft, t, columns, stems[channel]);
  }
}

}  // namespace unbraid::masknet
