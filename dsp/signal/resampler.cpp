#include "dsp/signal/resampler.h"

#include <soxr.h>

#include <algorithm>
#include <mutex>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

Resampler::Resampler(int from_rate, int to_rate, Filter filter) : from_rate_(from_rate), to_rate_(to_rate) {
  static std::mutex design_mutex;  // soxr designs its filters with FFT tables that are global
  const std::lock_guard lock(design_mutex);
  soxr_error_t error = nullptr;
  soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  soxr_runtime_spec_t runtime = soxr_runtime_spec(1);
  if (filter == Filter::prompt) {
    quality.passband_end = 0.85;
    runtime.log2_min_dft_size = 8;
  }
  state_.reset(soxr_create(from_rate, to_rate, 1, &error, nullptr, &quality, &runtime));
  check(error);
}

double Resampler::prompt_lag_seconds(int from_rate, int to_rate) {
  // soxr filters by FFT, a block at a time, and states no bound. A test holds it to this one.
  return std::max(0.025, 750.0 / std::min(from_rate, to_rate));
}

void Resampler::Free::operator()(soxr* state) const {
  soxr_delete(state);
}

Index Resampler::process(std::span<const float> in, std::span<float> out) {
  static constexpr float kNothing = 0;  // an empty span may be null, which soxr takes for the end
  return run(in.empty() ? &kNothing : in.data(), in.size(), out);
}

Index Resampler::flush(std::span<float> out) {
  return run(nullptr, 0, out);
}

Index Resampler::run(const float* in, std::size_t count, std::span<float> out) {
  std::size_t written = 0;
  check(soxr_process(state_.get(), in, count, nullptr, out.data(), out.size(), &written));
  return static_cast<Index>(written);
}

void Resampler::check(const char* error) const {
  if (error != nullptr) {
    throw Error(concat("cannot resample from ", from_rate_, " to ", to_rate_, " Hz: ", error));
  }
}

}  // namespace unbraid
