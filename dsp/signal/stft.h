#pragma once

#include <span>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/signal/audio_buffer.h"
#include "dsp/signal/fft.h"

namespace unbraid {

/// The periodic Hann window.
std::vector<float> hann_window(Index size);

/// What a signal is taken to be beyond its ends.
enum class Edge { zeros, reflect };

/// `position` mirrored into [0, length), without repeating the end samples.
Index reflect_index(Index position, Index length);

/// A short-time Fourier transform, a column at a time. Column `t` covers the samples from `t * hop - lead`.
/// It holds no state between columns, so threads share it, each with a RealFft of the window's size.
class Stft {
 public:
  /// The spectrum is multiplied by `gain`.
  Stft(std::vector<float> window, Index hop, Index lead, float gain = 1);

  Index size() const { return std::ssize(window_); }
  Index hop() const { return hop_; }
  Index bins() const { return size() / 2 + 1; }

  /// Leaves column `t` of `signal` in `fft.bins()`.
  void analyse(std::span<const float> signal, Index t, Edge edge, RealFft& fft) const;

  /// Adds the column in `fft.bins()` to `signal`. Adding all of [0, columns) undoes the analysis.
  void overlap_add(RealFft& fft, Index t, Index columns, std::span<float> signal) const;

  /// Calls `column(t, slot)` for each of [0, columns) in parallel, but never at once for two that overlap,
  /// and in an order that does not depend on the threads. So it may call `overlap_add`.
  void for_each_column(Index columns, const Workers& workers, Task column) const;

  /// The same for runs of columns.
  void for_each_run(Index columns, const Workers& workers,
                    FunctionRef<void(Index first, Index count, int slot)> run) const;

 private:
  std::vector<float> window_;
  Index hop_;
  Index lead_;
  float gain_;
  std::vector<float> synthesis_;  // the window, over the squared windows that overlap it away from the ends
};

}  // namespace unbraid
