#include "dsp/os/atomic_file.h"

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

constexpr int kMostDrafts = 16;

/// The draft's name is a hash, since the destination's may already be as long as a name can be.
File claim_draft(const std::filesystem::path& destination) {
  create_folders(destination.parent_path());
  const std::string stem = ContentHash().add(destination.filename().string()).hex().substr(0, 16);
  for (int attempt = 0;; ++attempt) {
    const std::filesystem::path path =
        destination.parent_path() / concat(".unbraid-", stem, "-", attempt, ".part");
    try {
      File draft = File::open_to_write(path);
      if (!draft.try_lock() || !draft.is_at_its_path()) continue;
      draft.resize(0);
      return draft;
    } catch (const Error&) {
      // One that is there and cannot be opened is another user's.
      if (!file_id(path) || attempt >= kMostDrafts) throw;
    }
  }
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path destination)
    : destination_(std::move(destination)), draft_(claim_draft(destination_)) {}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (!committed_) std::filesystem::remove(draft_.path(), ignored);
}

void AtomicFile::commit() {
  draft_.sync();
  std::error_code code;
  if (const auto old = std::filesystem::status(destination_, code); is_regular_file(old))
    std::filesystem::permissions(draft_.path(), old.permissions(), code);
  std::filesystem::rename(draft_.path(), destination_, code);
  if (code) throw file_error(destination_, "write", code);
  committed_ = true;
}

void write_file_atomically(const std::filesystem::path& path, std::string_view contents) {
  AtomicFile file(path);
  file.draft().write(0, contents);
  file.commit();
}

}  // namespace unbraid
