#pragma once

#include <optional>

#include "app/engine/voices/hearing.h"
#include "dsp/mix/singers.h"

namespace unbraid::voices {

/// Who sings when, as "Singer 1", "Singer 2" and so on in the order in which they come in. With a `count` it
/// finds that many, unless there is too little voice to go round. Empty if there is no voice.
Singers find_singers(const Vocal& vocal, const Listener& listener, std::optional<int> count = std::nullopt);

}  // namespace unbraid::voices
