#include "dsp/os/file.h"

#include <chrono>
#include <thread>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/names.h"

namespace unbraid {

File::File(File&& other) noexcept
    : handle_(std::exchange(other.handle_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(handle_, other.handle_);
  std::swap(path_, other.path_);
  return *this;
}

Lock File::lock(const std::stop_token& stop) {
  for (;;) {
    if (const Lock outcome = try_lock(); outcome != Lock::busy) return outcome;
    throw_if_stopped(stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::string read_file(const std::filesystem::path& path, std::int64_t max_bytes) {
  const File file = File::open_to_read(path);
  const std::int64_t size = file.size();
  if (size > max_bytes) throw file_error(path, concat("is ", size, " bytes long; the limit is ", max_bytes));
  std::string contents(size, '\0');
  file.read(0, std::as_writable_bytes(std::span(contents)));
  return contents;
}

bool remove_unless_locked(const std::filesystem::path& path) {
  try {
    File file = File::open_existing(path);
    return file.try_lock() == Lock::taken && file.is_at_its_path() && remove_name(path);
  } catch (const Error&) {
    return false;  // it has gone already, or it is another user's
  }
}

bool create_new_folder(const std::filesystem::path& folder) {
  create_folders((folder.has_filename() ? folder : folder.parent_path()).parent_path());
  const std::error_code code = make_folder(folder);
  if (code && code != std::errc::file_exists) throw file_error(folder, "create the folder", code);
  return !code;
}

}  // namespace unbraid
