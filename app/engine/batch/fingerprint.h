#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "app/engine/batch/batch_options.h"
#include "app/engine/batch/inputs.h"
#include "app/engine/export/export.h"
#include "model/store/model.h"

// A batch keeps no record of its own of what it has done. Each output carries its job's fingerprint in a tag,
// so the knowledge moves with the files, and holds on every machine that can see them.

namespace unbraid {

/// A hash of all that decides the samples of a job's files, but for its audio.
std::string settings_hash(const BatchOptions& options, const Model& model);

/// It starts with the hash of the settings.
std::string job_fingerprint(std::string_view settings_hash, std::string_view audio_hash);

/// A short text that took reading all of a file to find, kept in the cache folder for as long as the file is
/// unchanged, so that a second run over a library need not read it. A cache that cannot be written costs only
/// time.
class FileMemo {
 public:
  /// Takes note of the file as it is now, so make it before reading.
  FileMemo(const std::filesystem::path& file, std::string_view subject);

  std::optional<std::string> recall() const;
  void remember(std::string_view text) const;

 private:
  std::filesystem::path entry_;
};

/// The hash in the Profile of an input's audio.
FileMemo audio_hash_memo(const Input& input);
std::string audio_hash_of(const Input& input, const std::stop_token& stop);

/// The hash that the first release gave a video's audio, if it only left out the silence at the start. It
/// made up for that when it kept the picture, so those outputs are right. Otherwise "".
std::string former_video_audio_hash(const Input& input, const std::stop_token& stop);

}  // namespace unbraid
