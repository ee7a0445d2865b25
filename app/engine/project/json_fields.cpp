#include "app/engine/project/json_fields.h"

#include <cmath>

namespace unbraid::stored {

Json section(const Json& document, const char* name, const Json& empty) {
  if (!document.contains(name) || document[name].is_null()) return empty;
  if (document[name].type() != empty.type())
    throw Error(concat("\"", name, "\" must be an ", empty.type_name()));
  return document[name];
}

int whole_number(const Json& object, const char* name, int lowest, int highest) {
  const auto value = field<double>(object, name);
  if (value < lowest || value > highest || value != std::floor(value))
    throw Error(
        concat("\"", name, "\" is ", value, ", which is not a whole number from ", lowest, " to ", highest));
  return static_cast<int>(value);
}

Frame frame_count(const Json& object, const char* name) {
  constexpr double kFarthest = 1e15;
  const auto value = field<double>(object, name);
  if (value < 0 || value > kFarthest || value != std::floor(value))
    throw Error(concat("\"", name, "\" is ", value, ", which is not a count of frames"));
  return static_cast<Frame>(value);
}

FrameRange range_from_json(const Json& object) {
  return {frame_count(object, "start"), frame_count(object, "end")};
}

}  // namespace unbraid::stored
