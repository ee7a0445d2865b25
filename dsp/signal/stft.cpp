#include "dsp/signal/stft.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace unbraid {
namespace {

/// The weight of sample `index` of a column that has `before` and `after` columns on its sides.
float synthesis_weight(std::span<const float> window, Index hop, float gain, Index index, Index before,
                       Index after) {
  const Index size = std::ssize(window);
  float squares = 0;
  for (Index other = index % hop; other < size; other += hop) {
    const Index columns_back = (other - index) / hop;
    if (columns_back <= before && -columns_back <= after) squares += window[other] * window[other];
  }
  return squares > 0 ? window[index] / (squares * gain * static_cast<float>(size)) : 0;
}

}  // namespace

std::vector<float> hann_window(Index size) {
  std::vector<float> window(size);
  for (Index index = 0; index < size; ++index) {
    const double phase = 2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(size);
    window[index] = static_cast<float>(0.5 - 0.5 * std::cos(phase));
  }
  return window;
}

Index reflect_index(Index position, Index length) {
  if (length == 1) return 0;
  const Index period = 2 * (length - 1);
  const Index phase = std::abs(position) % period;
  return phase < length ? phase : period - phase;
}

Stft::Stft(std::vector<float> window, Index hop, Index lead, float gain)
    : window_(std::move(window)), hop_(hop), lead_(lead), gain_(gain), synthesis_(window_.size()) {
  for (Index index = 0; index < size(); ++index) {
    synthesis_[index] = synthesis_weight(window_, hop_, gain_, index, size(), size());
  }
}

void Stft::analyse(std::span<const float> signal, Index t, Edge edge, RealFft& fft) const {
  const Index start = t * hop_ - lead_;
  const Index first = std::clamp<Index>(-start, 0, size());
  const Index last = std::clamp<Index>(std::ssize(signal) - start, first, size());
  const std::span<float> samples = fft.samples();
  const auto beyond = [&](Index index) {
    return edge == Edge::zeros ? 0 : signal[reflect_index(start + index, std::ssize(signal))];
  };
  for (Index index = 0; index < first; ++index) samples[index] = beyond(index) * window_[index] * gain_;
  for (Index index = first; index < last; ++index)
    samples[index] = signal[start + index] * window_[index] * gain_;
  for (Index index = last; index < size(); ++index) samples[index] = beyond(index) * window_[index] * gain_;
  fft.forward();
}

void Stft::overlap_add(RealFft& fft, Index t, Index columns, std::span<float> signal) const {
  fft.inverse();
  const Index start = t * hop_ - lead_;
  const Index first = std::clamp<Index>(-start, 0, size());
  const Index last = std::clamp<Index>(std::ssize(signal) - start, first, size());
  const std::span<const float> samples = fft.samples();
  const Index after = columns - 1 - t;
  if (std::min(t, after) >= ceil_div(size(), hop_) - 1) {
    for (Index index = first; index < last; ++index)
      signal[start + index] += samples[index] * synthesis_[index];
    return;
  }
  for (Index index = first; index < last; ++index) {
    signal[start + index] += samples[index] * synthesis_weight(window_, hop_, gain_, index, t, after);
  }
}

void Stft::for_each_column(Index columns, const Workers& workers, Task column) const {
  for_each_run(columns, workers, [&](Index first, Index count, int slot) {
    for (Index t = first; t < first + count; ++t) column(t, slot);
  });
}

void Stft::for_each_run(Index columns, const Workers& workers,
                        FunctionRef<void(Index, Index, int)> run) const {
  // Runs are longer than a window, so each overlaps only its neighbours: first the even runs, then the odd.
  const Index length = std::max<Index>(8, ceil_div(size(), hop_));
  const Index runs = ceil_div(columns, length);
  for (const Index parity : {0, 1}) {
    workers.for_each((runs + 1 - parity) / 2, [&](Index task, int slot) {
      const Index first = (2 * task + parity) * length;
      run(first, std::min(length, columns - first), slot);
    });
  }
}

}  // namespace unbraid
