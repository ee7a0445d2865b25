#include "dsp/os/atomic_file.h"

#include <cassert>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/names.h"

namespace unbraid {
namespace {

/// The name is a hash, since the destination's may already be as long as a name can be.
std::filesystem::path draft_path(const std::filesystem::path& destination, int number) {
  const std::string stem = ContentHash().add(destination.filename().string()).hex().substr(0, 16);
  return destination.parent_path() / concat(".unbraid-", stem, "-", number, ".part");
}

/// The draft that a killed process left at `path`, emptied. None if it may be in use.
std::optional<File> take_over_draft(const std::filesystem::path& path) {
  try {
    File draft = File::open_existing(path);
    if (draft.try_lock() != Lock::taken || !draft.is_at_its_path()) return std::nullopt;
    draft.resize(0);
    return draft;
  } catch (const Error&) {
    return std::nullopt;  // it is another user's, or has just been committed
  }
}

File claim_draft(const std::filesystem::path& destination) {
  create_folders(destination.parent_path());
  for (int number = 0;; ++number) {
    const std::filesystem::path path = draft_path(destination, number);
    if (std::optional<File> created = File::create_new(path)) {
      // Until it is locked, another process may take it for an abandoned one.
      if (created->try_lock() != Lock::busy && created->is_at_its_path()) return std::move(*created);
    } else if (std::optional<File> abandoned = take_over_draft(path)) {
      return std::move(*abandoned);
    }
  }
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path destination)
    : destination_(std::move(destination)), draft_(claim_draft(destination_)), draft_name_(draft_.path()) {}

AtomicFile::~AtomicFile() {
  if (!draft_name_.empty()) remove_name(draft_name_);
}

void AtomicFile::set_destination(std::filesystem::path destination) {
  assert(!draft_name_.empty());
  destination_ = std::move(destination);
}

void AtomicFile::prepare_commit() {
  assert(!draft_name_.empty());
  draft_.sync();
  if (destination_.parent_path() != draft_name_.parent_path()) create_folders(destination_.parent_path());
}

void AtomicFile::finish_commit() {
  draft_name_.clear();
  sync_folder(destination_.parent_path());
}

void AtomicFile::commit() {
  prepare_commit();
  if (const auto code = rename_replacing(draft_name_, destination_))
    throw file_error(destination_, "write", code);
  finish_commit();
}

bool AtomicFile::commit_new() {
  prepare_commit();
  const std::error_code code = rename_unless_taken(draft_name_, destination_);
  if (code == std::errc::file_exists) return false;
  if (code) throw file_error(destination_, "write", code);
  finish_commit();
  return true;
}

bool AtomicFile::withdraw() {
  if (!draft_name_.empty()) return true;
  if (!draft_.is_at(destination_)) return false;
  // Another writer may have the old draft's name by now.
  for (int number = 0;; ++number) {
    const std::filesystem::path path = draft_path(destination_, number);
    const std::error_code code = rename_unless_taken(destination_, path);
    if (!code) draft_name_ = path;
    if (code != std::errc::file_exists) return !code;
  }
}

void write_file_atomically(const std::filesystem::path& path, std::string_view contents) {
  AtomicFile file(path);
  file.draft().write(0, contents);
  file.commit();
}

}  // namespace unbraid
