#include "app/engine/playback/rate_converter.h"

#include <soxr.h>

#include <array>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

void RateConverter::Delete::operator()(soxr* resampler) const {
  soxr_delete(resampler);
}

RateConverter::RateConverter(int from_rate, int to_rate) : input_(2, 256), used_(input_.frames()) {
  if (from_rate == to_rate) return;
  const soxr_io_spec_t planar = soxr_io_spec(SOXR_FLOAT32_S, SOXR_FLOAT32_S);
  resampler_.reset(soxr_create(from_rate, to_rate, 2, nullptr, &planar, nullptr, nullptr));
  if (!resampler_) throw Error(concat("cannot play ", from_rate, " Hz audio at ", to_rate, " Hz"));
}

void RateConverter::pull(AudioView out, FunctionRef<void(AudioView)> produce) {
  if (!resampler_) return produce(out);
  for (Frame done = 0; done < out.frames();) {
    const std::array<const float*, 2> from{input_[0].data() + used_, input_[1].data() + used_};
    std::array<float*, 2> to{out[0].data() + done, out[1].data() + done};
    std::size_t taken = 0;
    std::size_t given = 0;
    if (const char* const failure = soxr_process(resampler_.get(), from.data(), input_.frames() - used_,
                                                 &taken, to.data(), out.frames() - done, &given)) {
      throw Error(concat("cannot resample: ", failure));
    }
    used_ += static_cast<Frame>(taken);
    done += static_cast<Frame>(given);
    if (done < out.frames() && used_ == input_.frames()) {
      produce(input_);
      used_ = 0;
    }
  }
}

}  // namespace unbraid
