#include "dsp/signal/non_finite.h"

#include <cmath>

namespace unbraid {

std::int64_t zero_non_finite(AudioView audio) {
  if (std::isfinite(peak(audio))) return 0;
  std::int64_t count = 0;
  for (int channel = 0; channel < audio.channels(); ++channel) {
    for (float& sample : audio[channel]) {
      if (std::isfinite(sample)) continue;
      sample = 0;
      ++count;
    }
  }
  return count;
}

}  // namespace unbraid
