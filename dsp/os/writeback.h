#pragma once

#include <filesystem>

namespace unbraid {

/// Starts what has been written to a file on its way to the disk, and does not wait. A later sync then has
/// little left to do. It is only a hint, so it cannot fail.
void start_writeback(const std::filesystem::path& file);

}  // namespace unbraid
