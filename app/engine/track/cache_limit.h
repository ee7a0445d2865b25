#pragma once

#include <cstdint>

// The editor and the plugin share one cache of stems, so they share its limit too, in `stem-cache.json` in
// the user's config folder.

namespace unbraid {

/// In bytes. The default if none is stored, or if what is stored makes no sense.
std::int64_t stem_cache_limit();

/// Writes only if the limit is another.
void store_stem_cache_limit(std::int64_t bytes);

}  // namespace unbraid
