#pragma once

#include <string_view>

#include "dsp/base/error.h"
#include "dsp/base/index.h"
#include "dsp/base/text.h"

namespace unbraid::config_rules {

inline void require(bool holds, std::string_view rule) {
  if (!holds) throw Error(concat("in the config, ", rule));
}

/// NaN lies outside every range.
template <class Number>
void require_range(std::string_view what, Number value, std::type_identity_t<Number> lowest,
                   std::type_identity_t<Number> highest) {
  require(value >= lowest && value <= highest,
          concat(what, " must be from ", lowest, " to ", highest, ", not ", value));
}

}  // namespace unbraid::config_rules
