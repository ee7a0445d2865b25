#include "dsp/io/tags.h"

#include <charconv>

namespace unbraid {

std::string Tags::text(const std::string& name) const {
  const auto field = fields.find(name);
  return field == fields.end() || field->second.empty() ? "" : field->second.front();
}

std::optional<Frame> Tags::timecode() const {
  constexpr Frame kFarBeyondADay = Frame{1} << 48;
  const std::string digits = text(kTimecodeField);
  Frame frames = -1;
  std::from_chars(digits.data(), digits.data() + digits.size(), frames);
  return frames >= 0 && frames < kFarBeyondADay ? std::optional(frames) : std::nullopt;
}

}  // namespace unbraid
