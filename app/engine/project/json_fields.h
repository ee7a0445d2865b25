#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/mix/frame_range.h"

// Reads the members of a stored document. Each throws an Error that names the member.

namespace unbraid::stored {

using Json = nlohmann::ordered_json;

/// A field that is absent or null is `fallback`; with none, it is required.
template <class Value>
Value field(const Json& object, const char* name, std::optional<Value> fallback = std::nullopt) {
  if (!object.is_object()) throw Error(concat("what should hold \"", name, "\" is not an object"));
  if (!object.contains(name) || object[name].is_null()) {
    if (fallback) return *fallback;
    throw Error(concat("\"", name, "\" is missing"));
  }
  try {
    return object[name].get<Value>();
  } catch (const Json::type_error&) {
    throw Error(concat("\"", name, "\" cannot be a ", object[name].type_name()));
  }
}

/// The member `name`, or an empty one of the same type as `empty`.
Json section(const Json& document, const char* name, const Json& empty);

int whole_number(const Json& object, const char* name, int lowest, int highest);
Frame frame_count(const Json& object, const char* name);
/// From "start" and "end".
FrameRange range_from_json(const Json& object);

}  // namespace unbraid::stored
