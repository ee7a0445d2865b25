#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

// None of these reports a failure: what cannot be tidied is left.

namespace unbraid {

/// What lies directly in `folder`, and has a name that starts with `prefix`.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder,
                                              std::string_view prefix = {});

/// Removes the hidden drafts and claims in `folder` that no process holds.
void remove_abandoned_drafts_in(const std::filesystem::path& folder);

/// For a cache of small entries that are named by hashes. Call it before adding one. Now and then it counts
/// them, and if there are more than `most`, removes an arbitrary quarter and the excess.
void prune_cache(const std::filesystem::path& folder, std::size_t most);

}  // namespace unbraid
