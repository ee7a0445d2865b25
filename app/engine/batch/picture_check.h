#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "app/engine/batch/inputs.h"
#include "app/engine/export/export_options.h"

namespace unbraid {

/// A job's fingerprint covers only its audio, so an output with a picture has this tag too.
constexpr const char* kPictureTag = "UNBRAID_PICTURE";

/// Tells whether a video among a job's outputs has the picture that its input has now.
class PictureCheck {
 public:
  /// It reads nothing until it is asked. Both arguments must outlive it.
  PictureCheck(const Input& input, const ExportOptions& options, std::stop_token stop)
      : input_(input), options_(options), stop_(std::move(stop)) {}

  /// The tag's value, which also names the audio's codec. Empty if the outputs get no picture.
  const std::string& tag();

  /// Paths with no file count as matching.
  bool matches(std::span<const std::filesystem::path> outputs);

 private:
  bool matches_untagged(const std::filesystem::path& output) const;

  const Input& input_;
  const ExportOptions& options_;
  std::stop_token stop_;
  std::optional<std::string> tag_;
  std::string container_;
  bool is_lossless_ = false;
};

}  // namespace unbraid
