#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

/// Parses text that nobody has vouched for, with a limit on its nesting.
nlohmann::json parse_json(std::string_view text);

/// Runs `work`, and turns a failure of the JSON library into an Error that says `what` is damaged.
template <class Work>
auto reading_json(std::string_view what, Work&& work) {
  try {
    return work();
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();  // it starts with "[json.exception...] "
    throw Error(concat(what, " is damaged: ", printable(cause.substr(cause.find(' ') + 1, 160))));
  }
}

}  // namespace unbraid
