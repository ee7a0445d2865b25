#include "model/scnet/time_fft.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/rows.h"

namespace unbraid::scnet {
namespace {

/// One cache line of channels of one row, in both domains. Copied together like this they fit the first-level
/// cache, where a channel read in place would take a line for each value.
struct Strip {
  static constexpr Index kChannels = 16;

  Strip(Index frames, Index channels, Workspace& workspace)
      : storage(workspace.matrix(2 * frames + 2, channels)),
        samples(storage.pixels().row_range(0, frames)),
        real(storage.pixels().row_range(frames, frames / 2 + 1)),
        imaginary(storage.pixels().row_range(frames + real.rows, real.rows)),
        fft(workspace.fft(frames)),
        scale(1 / std::sqrt(static_cast<float>(frames))) {}

  void forward() const {
    for (Index channel = 0; channel < samples.columns; ++channel) {
      for (Index t = 0; t < samples.rows; ++t) fft.samples()[t] = samples[t][channel] * scale;
      fft.forward();
      for (Index bin = 0; bin < real.rows; ++bin) {
        real[bin][channel] = fft.bins()[bin].real();
        imaginary[bin][channel] = fft.bins()[bin].imag();
      }
    }
  }

  void inverse() const {
    for (Index channel = 0; channel < samples.columns; ++channel) {
      for (Index bin = 0; bin < real.rows; ++bin)
        fft.bins()[bin] = {real[bin][channel], imaginary[bin][channel]};
      fft.inverse();
      for (Index t = 0; t < samples.rows; ++t) samples[t][channel] = fft.samples()[t] * scale;
    }
  }

  Tensor storage;
  MatrixView samples;
  MatrixView real;
  MatrixView imaginary;
  RealFft& fft;
  float scale;
};

/// Calls `visit(row, first channel, channels, strip)` in parallel over a tensor in the time domain.
template <class Visit>
void for_each_strip(ConstTensorView frames, Workspace& workspace, Visit visit) {
  workspace.for_each(frames.height, [&](Index y, Workspace& local) {
    for (Index first = 0; first < frames.channels; first += Strip::kChannels) {
      const Index count = std::min(Strip::kChannels, frames.channels - first);
      visit(y, first, count, Strip(frames.width, count, local));
    }
  });
}

}  // namespace

Tensor fft_over_time(ConstTensorView in, Workspace& workspace) {
  Tensor out = workspace.tensor(in.height, in.width / 2 + 1, 2 * in.channels);
  for_each_strip(in, workspace, [&](Index y, Index first, Index count, const Strip& strip) {
    copy_rows(in.row(y).column_range(first, count), strip.samples);
    strip.forward();
    copy_rows(strip.real, out.row(y).column_range(first, count));
    copy_rows(strip.imaginary, out.row(y).column_range(in.channels + first, count));
  });
  return out;
}

Tensor inverse_fft_over_time(ConstTensorView in, Workspace& workspace) {
  Tensor out = workspace.tensor(in.height, 2 * (in.width - 1), in.channels / 2);
  for_each_strip(out, workspace, [&](Index y, Index first, Index count, const Strip& strip) {
    copy_rows(in.row(y).column_range(first, count), strip.real);
    copy_rows(in.row(y).column_range(out.channels + first, count), strip.imaginary);
    strip.inverse();
    copy_rows(strip.samples, out.row(y).column_range(first, count));
  });
  return out;
}

}  // namespace unbraid::scnet
