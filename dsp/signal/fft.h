#pragma once

#include <complex>
#include <memory>
#include <span>

#include "dsp/base/index.h"

struct fftwf_plan_s;

namespace unbraid {

using Complex = std::complex<float>;

/// A real FFT of one size, in both directions, with the buffers that it works in. Neither direction scales.
/// Each thread needs its own; constructing one is safe on any thread.
class RealFft {
 public:
  explicit RealFft(Index size);

  std::span<float> samples() { return {samples_.get(), static_cast<std::size_t>(size_)}; }
  /// size / 2 + 1 of them.
  std::span<Complex> bins() { return {bins_.get(), static_cast<std::size_t>(size_ / 2 + 1)}; }

  /// From samples() to bins().
  void forward();
  /// From bins(), which it overwrites, to samples(). Ignores the imaginary parts at zero and at Nyquist.
  void inverse();

 private:
  struct Free {
    void operator()(void* memory) const;
    void operator()(fftwf_plan_s* plan) const;
  };

  Index size_;
  std::unique_ptr<float, Free> samples_;
  std::unique_ptr<Complex, Free> bins_;
  std::unique_ptr<fftwf_plan_s, Free> forward_;
  std::unique_ptr<fftwf_plan_s, Free> inverse_;
};

}  // namespace unbraid
