#include "model/separation/settings.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/separation/network.h"

namespace unbraid {

void SeparationSettings::validate() const {
  const auto check = [](std::string_view what, double value, double lowest, double highest) {
    if (value >= lowest && value <= highest) return;
    throw Error(concat(what, " must be from ", lowest, " to ", highest, ", not ", value), Error::Kind::usage);
  };
  if (overlap) check("the overlap", *overlap, 0, kMaxOverlap);
  if (segment_seconds)
    check("the segment, in seconds,", *segment_seconds, kMinSegmentSeconds, kMaxSegmentSeconds);
  check("the number of shifts", shifts, 1, kMaxShifts);
}

SeparationSettings SeparationSettings::for_network(const NetworkInfo& info) const {
  SeparationSettings settings = *this;
  settings.overlap = overlap.value_or(info.usual_overlap);
  return settings;
}

std::string SeparationSettings::cache_key() const {
  return concat(kEngineVersion, ' ', overlap.value_or(kUsualOverlap), ' ', segment_seconds.value_or(0), ' ',
                int{split}, ' ', shifts, ' ', int{raw});
}

}  // namespace unbraid
