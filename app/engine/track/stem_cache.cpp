#include "app/engine/track/stem_cache.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEntryExtension = ".stems";

struct CacheEntry {
  fs::path path;
  std::int64_t bytes = 0;
  fs::file_time_type used;
};

/// Entries that vanish meanwhile are passed over.
std::vector<CacheEntry> list_entries(const fs::path& folder) {
  std::vector<CacheEntry> entries;
  std::error_code code;
  for (fs::directory_iterator item(folder, code); !code && item != fs::directory_iterator();
       item.increment(code)) {
    if (item->path().extension() != kEntryExtension) continue;
    std::error_code gone;
    const auto bytes = static_cast<std::int64_t>(item->file_size(gone));
    if (!gone) entries.push_back({item->path(), bytes, item->last_write_time(gone)});
  }
  return entries;
}

struct HeldEntry {
  File file;
  Lock lock;
};

/// Any number of tracks may hold an entry, since all write the same bytes. An eviction locks it for a moment.
HeldEntry hold_entry(const fs::path& path) {
  constexpr int kAttempts = 10;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    File file = File::open_to_write(path);
    const Lock lock = file.try_lock_shared();
    if (lock != Lock::busy && file.is_at_its_path()) return {std::move(file), lock};
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  throw file_error(path, "is locked");
}

File scratch_entry(std::int64_t bytes) {
  File scratch = File::scratch();
  scratch.resize(bytes);
  return scratch;
}

}  // namespace

StemCache::StemCache(fs::path folder, std::int64_t max_bytes)
    : folder_(folder.empty() ? cache_folder() / "stems" : std::move(folder)), max_bytes_(max_bytes) {}

std::int64_t StemCache::bytes_used() const {
  std::int64_t total = 0;
  for (const CacheEntry& entry : list_entries(folder_)) total += entry.bytes;
  return total;
}

File StemCache::open(const std::string& key, std::int64_t bytes) const {
  try {
    create_folders(folder_);
    auto [file, lock] = hold_entry(folder_ / (key + kEntryExtension));
    // Without locks nothing can be evicted, so a full cache takes no more.
    if (lock == Lock::unsupported && file.size() < bytes && bytes_used() + bytes > max_bytes_) {
      return scratch_entry(bytes);
    }
    std::error_code ignored;
    fs::last_write_time(file.path(), fs::file_time_type::clock::now(), ignored);
    // The file is sparse. At its full length from the start, it counts in full against the cap.
    file.resize(bytes);
    shrink_to(max_bytes_);
    return std::move(file);
  } catch (const Error&) {
    return scratch_entry(bytes);
  }
}

bool StemCache::has(const std::string& key) const {
  std::error_code code;
  return fs::exists(folder_ / (key + kEntryExtension), code);
}

std::optional<File> StemCache::hold(const std::string& key) const {
  try {
    File file = File::open_existing(folder_ / (key + kEntryExtension));
    if (file.try_lock_shared() == Lock::busy || !file.is_at_its_path()) return std::nullopt;
    return file;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void StemCache::shrink_to(std::int64_t bytes) const {
  std::vector<CacheEntry> entries = list_entries(folder_);
  std::ranges::sort(entries, {}, &CacheEntry::used);
  std::int64_t total = 0;
  for (const CacheEntry& entry : entries) total += entry.bytes;
  for (const CacheEntry& entry : entries) {
    if (total > bytes && remove_unless_locked(entry.path)) total -= entry.bytes;
  }
}

}  // namespace unbraid
