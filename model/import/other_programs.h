#pragma once

#include <span>

#include "model/import/obtain.h"

namespace unbraid {

/// Where UVR, audio-separator and Demucs usually keep their models. Only those that exist.
std::vector<std::filesystem::path> other_programs_folders();

/// What became of one file of a folder.
struct FoundModel {
  enum class Outcome { added, present, skipped };

  std::filesystem::path file;
  Outcome outcome = Outcome::skipped;
  std::string name;  // empty if it was skipped
  std::string note;  // why it was skipped, or what had to be assumed; it names the file
};

/// Adds every checkpoint and every bag of Demucs's in the folders, and in those under them. A file that
/// cannot be added is skipped, and nothing that is installed is replaced by another model. The files are only
/// read.
std::vector<FoundModel> add_folders(const ModelStore& store, std::span<const std::filesystem::path> folders,
                                    const FetchOptions& options = {},
                                    const std::function<void(const FoundModel&)>& on_file = {});

}  // namespace unbraid
