#include "model/weights/json.h"

namespace unbraid {

nlohmann::json parse_json(std::string_view text) {
  // The library can report depth to a callback, but then takes quadratic time over a large object.
  constexpr int kMaxDepth = 32;
  int depth = 0;
  bool quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char symbol = text[index];
    if (symbol == '\\') ++index;
    if (symbol == '"') quoted = !quoted;
    if (quoted) continue;
    if (symbol == ']' || symbol == '}') --depth;
    if ((symbol == '[' || symbol == '{') && ++depth > kMaxDepth) {
      throw Error(concat("its JSON is nested past the limit of ", kMaxDepth, " levels"));
    }
  }
  return nlohmann::json::parse(text);
}

}  // namespace unbraid
