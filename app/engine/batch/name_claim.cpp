#include "app/engine/batch/name_claim.h"

#include <chrono>
#include <thread>

#include "app/engine/batch/fingerprint.h"
#include "app/engine/daw/daw_session.h"
#include "app/engine/export/error_names.h"
#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/tags.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// In lower case, since on some file systems "Song" and "song" are one name.
fs::path claim_path(const fs::path& path) {
  const std::string hash = ContentHash().add(lower_case(path.filename().string())).hex();
  return path.parent_path() / concat(".unbraid-", hash.substr(0, 16), ".claim");
}

std::string claimant(const fs::path& path) {
  constexpr std::int64_t kLongestClaim = 256;
  const fs::path claim = claim_path(path);
  try {
    return file_id(claim) ? read_file(claim, kLongestClaim) : "";
  } catch (const Error&) {
    return "";  // its holder has just finished
  }
}

}  // namespace

Occupancy inspect_names(std::span<const fs::path> paths, FunctionRef<bool(const fs::path&)> is_protected) {
  Occupancy found;
  for (const fs::path& path : paths) {
    std::error_code code;
    const bool present = fs::exists(fs::symlink_status(path, code));
    const bool file_for_a_folder = !present && !fs::is_directory(nearest_existing(path.parent_path()), code);
    if (present || file_for_a_folder) {
      const std::string fingerprint =
          is_session_file(path) ? job_of_session_file(path) : read_tags(path).text(kFingerprintTag);
      found.foreign |= fingerprint.empty() || (!found.is_empty() && fingerprint != found.fingerprint);
      found.irreplaceable |= file_for_a_folder || fs::is_directory(path, code) || is_protected(path);
      found.fingerprint = fingerprint;
    }
    found.present.push_back(present);
  }
  if (found.is_empty()) found.fingerprint = claimant(paths.front());
  return found;
}

bool NameClaim::acquire(std::span<const fs::path> paths, const std::string& fingerprint,
                        const std::stop_token& stop) {
  release();
  return std::ranges::all_of(paths,
                             [&](const fs::path& path) { return acquire_one(path, fingerprint, stop); });
}

bool NameClaim::acquire_one(const fs::path& path, const std::string& fingerprint,
                            const std::stop_token& stop) {
  const fs::path name = claim_path(path);
  if (std::ranges::find(claims_, name, &File::path) != claims_.end()) return true;
  for (;;) {
    throw_if_stopped(stop);
    File claim = open_claim(path);
    if (claim.try_lock() == Lock::busy) {
      const std::string holder = claimant(path);  // empty until the holder has written it
      if (!holder.empty() && holder != fingerprint) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    } else if (claim.is_at_its_path()) {
      File& held = claims_.emplace_back(std::move(claim));
      reporting_as(path, name, [&] { held.write(0, fingerprint); });
      return true;
    }
  }
}

File NameClaim::open_claim(const fs::path& path) {
  const fs::path name = claim_path(path);
  // Another worker may remove an empty folder between its creation here and the claim's.
  constexpr int kAttempts = 5;
  for (int attempt = 1;; ++attempt) {
    for (fs::path folder = path.parent_path(); folder.has_relative_path() && !file_id(folder);
         folder = folder.parent_path()) {
      new_folders_.insert(folder);
    }
    try {
      create_folders(path.parent_path());
      return reporting_as(path, name, [&] { return File::open_to_write(name); });
    } catch (const Error&) {
      if (attempt == kAttempts) throw;
    }
  }
}

void NameClaim::release() noexcept {
  std::error_code ignored;
  for (const File& claim : claims_) fs::remove(claim.path(), ignored);
  claims_.clear();
  for (const fs::path& folder : new_folders_) {
    if (fs::is_directory(folder, ignored)) fs::remove(folder, ignored);
  }
  new_folders_.clear();
}

}  // namespace unbraid
