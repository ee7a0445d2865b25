#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/plugin/core/format.h"
#include "dsp/os/atomic_file.h"

namespace unbraid::plugin {

/// Where recordings are kept. They are the user's data, not a cache.
std::filesystem::path captures_folder();

/// Whether `id` has the form of a recording's, and so is safe in a path.
bool is_recording_id(std::string_view id);

/// Captured audio in a file that only ever grows, so what a saved song refers to never changes.
/// One thread appends while any number read what is already there.
class Recording {
 public:
  /// A new one, under a name that no other has. Its file vanishes with it unless it is kept.
  explicit Recording(Format format);
  /// One that was kept. Throws if it is missing or not in `format`.
  Recording(std::string id, Format format);

  const std::string& id() const { return id_; }
  const std::filesystem::path& path() const { return file_->path(); }
  Frame frames() const;

  void append(ConstAudioView audio);
  void read(Frame start, AudioView out) const;

  /// Makes the file permanent, because a saved song is about to refer to it.
  void keep();

 private:
  std::int64_t byte_position(Frame frame) const;

  std::string id_;
  Format format_;
  std::optional<AtomicFile> draft_;
  std::optional<File> opened_;
  File* file_;  // one of those two
  Frame appended_ = 0;
  std::mutex keep_mutex_;
  bool kept_ = false;
};

}  // namespace unbraid::plugin
