#include "dsp/signal/resampled_source.h"

#include <algorithm>
#include <numeric>

#include "dsp/signal/resampler.h"

namespace unbraid {
namespace {

/// `out` is exactly as long as `in` at the new rate.
void resample(std::span<const float> in, int from_rate, std::span<float> out, int to_rate) {
  Resampler resampler(from_rate, to_rate);
  const Index written = resampler.process(in, out);
  const Index flushed = resampler.flush(out.subspan(written));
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
