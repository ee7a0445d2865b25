#pragma once

#include <string>

#include "dsp/base/function_ref.h"
#include "model/recipe/loaded_network.h"

namespace unbraid {

/// The network that was loaded under `key`, if anything in the process still uses it; otherwise the result of
/// `load`. It keeps no weights alive, so a host can unload the plugin. Any thread may call it, and waits only
/// for a load under the same key.
LoadedNetwork cached_network(const std::string& key, FunctionRef<LoadedNetwork()> load);

}  // namespace unbraid
