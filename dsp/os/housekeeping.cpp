#include "dsp/os/housekeeping.h"

#include <map>
#include <mutex>
#include <span>

#include "dsp/os/file.h"

namespace unbraid {
namespace {

/// At a process's first addition, and after that whenever the cache may have grown by a sixteenth.
bool is_time_to_count(const std::filesystem::path& folder, std::size_t most) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::size_t> additions;
  const std::lock_guard lock(mutex);
  const std::size_t earlier = additions[folder]++;
  return earlier % (most / 16 + 1) == 0;
}

}  // namespace

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder, std::string_view prefix) {
  std::vector<std::filesystem::path> entries;
  std::error_code code;
  for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, code);
       !code && entry != end(entry); entry.increment(code)) {
    if (entry->path().filename().string().starts_with(prefix)) entries.push_back(entry->path());
  }
  return entries;
}

void remove_abandoned_drafts_in(const std::filesystem::path& folder) {
  for (const std::filesystem::path& entry : entries_of(folder, ".unbraid-")) {
    if (entry.extension() == ".part" || entry.extension() == ".claim") remove_unless_locked(entry);
  }
}

void prune_cache(const std::filesystem::path& folder, std::size_t most) {
  if (!is_time_to_count(folder, most)) return;
  const std::vector<std::filesystem::path> entries = entries_of(folder);
  if (entries.size() <= most) return;
  std::error_code ignored;
  for (const std::filesystem::path& entry : std::span(entries).subspan(most - most / 4)) {
    std::filesystem::remove(entry, ignored);
  }
}

}  // namespace unbraid
