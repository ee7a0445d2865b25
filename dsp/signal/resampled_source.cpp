#include "dsp/signal/resampled_source.h"

#include <soxr.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// `out` is exactly as long as `in` at the new rate.
void resample(std::span<const float> in, int from_rate, std::span<float> out, int to_rate) {
  static std::mutex design_mutex;  // soxr designs its filters with FFT tables that are global
  soxr_error_t error = nullptr;
  std::unique_lock lock(design_mutex);
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  const std::unique_ptr<soxr, decltype(&soxr_delete)> resampler(
      soxr_create(from_rate, to_rate, 1, &error, nullptr, &quality, nullptr), soxr_delete);
  lock.unlock();
  std::size_t written = 0;
  std::size_t flushed = 0;
  if (error == nullptr) {
    error = soxr_process(resampler.get(), in.data(), in.size(), nullptr, out.data(), out.size(), &written);
  }
  if (error == nullptr) {
    error = soxr_process(resampler.get(), nullptr, 0, nullptr, out.data() + written, out.size() - written,
                         &flushed);
  }
  if (error != nullptr)
    throw Error(concat("cannot resample from ", from_rate, " to ", to_rate, " Hz: ", error));
  std::ranges::fill(out.subspan(written + flushed), 0.0F);
}

}  // namespace

ResampledSource::Grid ResampledSource::grid_for(int from_rate, int to_rate) {
  constexpr Frame kFilterReach = 256;  // samples at the lower rate; soxr's filter reaches under 200
  constexpr Frame kBlockSeconds = 2;
  const Frame period = from_rate / std::gcd(from_rate, to_rate);
  const Frame reach = ceil_div(kFilterReach * from_rate, std::min(from_rate, to_rate));
  return {kBlockSeconds * from_rate, round_up(reach, period)};
}

ResampledSource::ResampledSource(AudioSource& source, int rate, Workers workers)
    : ResampledSource(source, rate, std::move(workers), grid_for(source.shape().rate, rate)) {}

ResampledSource::ResampledSource(AudioSource& source, int rate, Workers workers, Grid grid)
    : BlockSource(grid.block * rate / source.shape().rate),
      source_(source),
      shape_{rate, source.shape().channels, ceil_div(source.shape().frames * rate, source.shape().rate)},
      workers_(std::move(workers)),
      grid_(grid) {}

void ResampledSource::compute_block(Frame start, AudioView block) {
  const int from_rate = source_.shape().rate;
  const Frame margin = grid_.margin * shape_.rate / from_rate;
  source_.read(start / block.frames() * grid_.block - grid_.margin,
               input_.reshape(shape_.channels, grid_.block + 2 * grid_.margin));
  output_.reshape(shape_.channels, block.frames() + 2 * margin);
  workers_.for_each(shape_.channels, [&](Index channel, int) {
    resample(input_[static_cast<int>(channel)], from_rate, output_[static_cast<int>(channel)], shape_.rate);
  });
  copy(output_.view().frame_range(margin, block.frames()), block);
}

}  // namespace unbraid
