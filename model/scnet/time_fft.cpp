#include "model/scnet/time_fft.h"

#include <cmath>

namespace unbraid::scnet {

Tensor fft_over_time(ConstTensorView in, Workspace& workspace) {
  Tensor out = workspace.tensor(in.height, in.width / 2 + 1, 2 * in.channels);
  const float scale = 1 / std::sqrt(static_cast<float>(in.width));
  workspace.for_each(in.height, [&](Index y, Workspace& local) {
    RealFft& fft = local.fft(in.width);
    for (Index channel = 0; channel < in.channels; ++channel) {
      for (Index t = 0; t < in.width; ++t) fft.samples()[t] = in.at(y, t)[channel] * scale;
      fft.forward();
      for (Index bin = 0; bin < out.width; ++bin) {
        out.at(y, bin)[channel] = fft.bins()[bin].real();
        out.at(y, bin)[in.channels + channel] = fft.bins()[bin].imag();
      }
    }
  });
  return out;
}

Tensor inverse_fft_over_time(ConstTensorView in, Workspace& workspace) {
  Tensor out = workspace.tensor(in.height, 2 * (in.width - 1), in.channels / 2);
  const float scale = 1 / std::sqrt(static_cast<float>(out.width));
  workspace.for_each(in.height, [&](Index y, Workspace& local) {
    RealFft& fft = local.fft(out.width);
    for (Index channel = 0; channel < out.channels; ++channel) {
      for (Index bin = 0; bin < in.width; ++bin) {
        fft.bins()[bin] = {in.at(y, bin)[channel], in.at(y, bin)[out.channels + channel]};
      }
      fft.inverse();
      for (Index t = 0; t < out.width; ++t) out.at(y, t)[channel] = fft.samples()[t] * scale;
    }
  });
  return out;
}

}  // namespace unbraid::scnet
