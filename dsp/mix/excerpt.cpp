#include "dsp/mix/excerpt.h"

#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

void Excerpt::validate() const {
  if (!(start >= 0)) throw Error("the start cannot be negative", Error::Kind::usage);
  if (end && !(*end > start)) throw Error("the end must come after the start", Error::Kind::usage);
}

double Excerpt::seconds_of(double whole) const {
  return std::max(std::min(end.value_or(whole), whole) - start, 0.0);
}

FrameRange Excerpt::frames_of(const AudioShape& recording) const {
  const double length = recording.seconds();
  const auto frame_at = [&](double seconds) {
    return std::llround(std::min(seconds, length) * recording.rate);
  };
  const FrameRange range{frame_at(start), frame_at(end.value_or(length))};
  if (range.empty())
    throw Error(concat("it is ", fixed(length, 2), " s long, so nothing lies between the start and the end"));
  return range;
}

}  // namespace unbraid
