#include "dsp/os/note.h"

#include "dsp/base/error.h"
#include "dsp/os/file.h"

namespace unbraid {

// A note ends in a zero, so that one that is still being written, or that a crash cut short, is not read.

std::optional<std::string> read_note(const std::filesystem::path& path) {
  constexpr std::int64_t kLongestNote = 1 << 16;
  try {
    const std::string text = read_file(path, kLongestNote);
    if (!text.ends_with('\0')) return std::nullopt;
    return text.substr(0, text.size() - 1);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_note(const std::filesystem::path& path, std::string_view text) {
  try {
    create_folders(path.parent_path());
    File note = File::open_to_write(path);
    if (note.try_lock() == Lock::busy || read_note(path)) return;
    note.resize(0);
    note.write(0, std::string(text) + '\0');
  } catch (const Error&) {
    return;  // no caller depends on it
  }
}

}  // namespace unbraid
