#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "app/plugin/core/job.h"
#include "dsp/os/work_folder.h"

// Hosts bring their own FFmpeg, curl and OpenSSL, so what needs those is left to the `unbraid` program.

namespace unbraid::plugin {

/// Throws if it is not installed.
std::filesystem::path installed_program(std::string_view name);

/// Downloads and installs a model of the catalogue.
void fetch_model(const std::string& name, const Job::Progress& progress, const std::stop_token& stop);

/// Any file that the command line can read, as a mono or stereo WAV that vanishes with this object.
class DecodedFile {
 public:
  DecodedFile(const std::filesystem::path& file, const std::stop_token& stop);

  const std::filesystem::path& wav() const { return wav_; }

 private:
  WorkFolder folder_;
  std::filesystem::path wav_;
};

}  // namespace unbraid::plugin
