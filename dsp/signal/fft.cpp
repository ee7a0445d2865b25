#include "dsp/signal/fft.h"

#include <fftw3.h>

#include <mutex>
#include <new>

namespace unbraid {
namespace {

std::mutex planner_mutex;  // of FFTW's functions, only those that execute a plan are thread-safe

}  // namespace

void RealFft::Free::operator()(void* memory) const {
  fftwf_free(memory);
}

void RealFft::Free::operator()(fftwf_plan_s* plan) const {
  const std::lock_guard lock(planner_mutex);
  fftwf_destroy_plan(plan);
}

RealFft::RealFft(Index size)
    : size_(size),
      samples_(fftwf_alloc_real(size)),
      bins_(reinterpret_cast<Complex*>(fftwf_alloc_complex(size / 2 + 1))) {
  if (!samples_ || !bins_) throw std::bad_alloc();
  auto* const bins = reinterpret_cast<fftwf_complex*>(bins_.get());
  const std::lock_guard lock(planner_mutex);
  // A measured plan would differ from run to run, and so would the last bit of the result.
  forward_.reset(fftwf_plan_dft_r2c_1d(static_cast<int>(size), samples_.get(), bins, FFTW_ESTIMATE));
  inverse_.reset(fftwf_plan_dft_c2r_1d(static_cast<int>(size), bins, samples_.get(), FFTW_ESTIMATE));
}

void RealFft::forward() {
  fftwf_execute(forward_.get());
}

void RealFft::inverse() {
  fftwf_execute(inverse_.get());
}

}  // namespace unbraid
