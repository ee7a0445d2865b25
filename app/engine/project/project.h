#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "dsp/mix/arrangement.h"

namespace unbraid {

constexpr std::string_view kProjectExtension = ".unbraid";
/// The newest format that this release reads. Version 2 adds the source's track and its decoder's revision,
/// and version 3 the rest of today's Arrangement. A project is written in the earliest that holds it.
constexpr int kProjectVersion = 3;
constexpr std::int64_t kMaxProjectBytes = 64 << 20;

/// What a `.unbraid` file holds. The stems are not in it: they are cached, or computed again.
struct Project {
  std::filesystem::path source;  // absolute here; in the file, relative to the file's folder
  std::string source_hash;       // Profile::hash
  std::string model;
  std::string model_hash;
  Arrangement arrangement;
  std::optional<FrameRange> loop;
  bool looping = false;
  std::optional<int> audio_track;  // from 0; by default, the one that a player would pick
  /// The earliest kDecoderRevision that gives the audio in which the positions count.
  int decoder_revision = 1;
  Frame position = 0;  // of the playhead

  bool operator==(const Project&) const = default;
};

/// By its extension.
bool is_project_file(const std::filesystem::path& file);

/// Throws an Error that names the file and the cause, such as a newer format. The source may be missing.
Project load_project(const std::filesystem::path& file);

/// For the user, if the mixer or the edits name stems that the model lacks. That is no error, since a project
/// carries over between models.
std::optional<std::string> unknown_stems_notice(const Arrangement& arrangement, const StemLayout& stems);

/// Replaces the file at once or not at all.
void save_project(const std::filesystem::path& file, const Project& project);

/// The same form as text, for a store of many projects. The source's path stays as it is given.
std::string project_text(const Project& project);
/// Failures name `store`.
Project project_from_text(const std::string& text, const std::filesystem::path& store);

}  // namespace unbraid
