#include "app/engine/playback/rate_converter.h"

namespace unbraid {

RateConverter::RateConverter(int from_rate, int to_rate) {
  if (from_rate == to_rate) return;
  for (int channel = 0; channel < input_.channels(); ++channel) channels_.emplace_back(from_rate, to_rate);
}

void RateConverter::pull(AudioView out, FunctionRef<void(AudioView)> produce) {
  if (channels_.empty()) return produce(out);
  // First what the resamplers have kept back. Both are fed alike, so they give alike.
  for (Frame done = 0, fresh = 0;; fresh = input_.frames()) {
    Index given = 0;
    for (int channel = 0; channel < out.channels(); ++channel)
      given = channels_[channel].process(input_[channel].first(fresh), out[channel].subspan(done));
    done += given;
    if (done == out.frames()) return;
    produce(input_);
  }
}

}  // namespace unbraid
