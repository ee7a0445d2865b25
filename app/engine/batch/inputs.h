#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace unbraid {

struct Input {
  std::filesystem::path file;
  /// Where it lies within the folder that was scanned, which the output mirrors.
  std::filesystem::path subfolder;
  /// If not empty, the job fails with this: the path is a folder that cannot be read, or has no audio.
  std::string error;

  // Of a project's song.
  std::string track;         // the name of the outputs, in place of the file's
  std::string audio_hash;    // what the project was made with; other audio gets a notice
  int decoder_revision = 1;  // on whose timeline its edits lie

  std::optional<int> audio_track;  // from 0; by default, the one that a player would pick
  /// What to call it, if `file` only holds what came down a pipe.
  std::string label;

  bool operator==(const Input&) const = default;
};

/// Whether a scan takes what Unbraid wrote.
enum class Scan { songs, stems_too };

/// Files as they are, and for each folder the audio and video under it, by name. The same file counts once.
/// A scan passes over hidden files, other kinds of file, videos without sound, link loops and NI Stems.
/// It reads each file's header, so it belongs on a worker.
std::vector<Input> find_inputs(std::span<const std::filesystem::path> paths, const std::stop_token& stop = {},
                               Scan scan = Scan::songs);

}  // namespace unbraid
