#include "dsp/os/file_status.h"

namespace unbraid {

std::filesystem::path nearest_existing(const std::filesystem::path& path) {
  std::filesystem::path existing = path;
  while (existing.has_relative_path() && !file_id(existing)) existing = existing.parent_path();
  return existing.empty() ? "." : existing;
}

}  // namespace unbraid
