#pragma once

#include <span>

#include "dsp/os/atomic_file.h"

// Files that belong together, such as a song's stems: all of them get their names, or none does.

namespace unbraid {

/// Replaces nothing. If a name is taken, it returns false and all are still drafts. So they are after a
/// failure, whose message lists any that had to keep their names.
[[nodiscard]] bool commit_all_new(std::span<AtomicFile* const> files);

/// Replaces what has those names. After a failure, the files that have replaced others stay, since those are
/// gone, and the message lists them.
void commit_all(std::span<AtomicFile* const> files);

}  // namespace unbraid
