#pragma once

#include <juce_core/juce_core.h>

#include <string_view>

#include "dsp/base/text.h"

namespace unbraid::plugin {

/// For display: JUCE takes plain `char` for ASCII, and must not be given broken UTF-8.
inline juce::String shown(std::string_view text) {
  return juce::String::fromUTF8(printable(text).c_str());
}

}  // namespace unbraid::plugin
