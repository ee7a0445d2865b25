#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "app/engine/batch/batch_options.h"
#include "model/store/model.h"

// A batch keeps no record of its own of what it has done. Each output carries its job's fingerprint in a tag,
// so the knowledge moves with the files, and holds on every machine that can see them.

namespace unbraid {

constexpr const char* kFingerprintTag = "UNBRAID_JOB";

/// A hash of all that decides the samples of a job's files, but for its audio.
std::string settings_hash(const BatchOptions& options, const Model& model);

/// It starts with the hash of the settings.
std::string job_fingerprint(std::string_view settings_hash, std::string_view audio_hash);

/// The hash in a file's Profile, kept in the cache folder for as long as the file is unchanged, so that a
/// second run over a library need not decode it. A cache that cannot be written costs only time.
class AudioHashMemo {
 public:
  /// Takes note of the file as it is now, so make it before decoding.
  explicit AudioHashMemo(const std::filesystem::path& file);

  std::optional<std::string> recall() const;
  void remember(std::string_view hash) const;

 private:
  std::filesystem::path entry_;
};

}  // namespace unbraid
