#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/engine/export/export_options.h"
#include "dsp/base/thread_pool.h"
#include "dsp/io/tags.h"
#include "dsp/mix/arrangement.h"
#include "dsp/music/analysis.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Every exported file names the model in this tag, by which a scan knows to pass over it.
constexpr const char* kModelTag = "UNBRAID_MODEL";
/// A batch names the job in this one, by which it knows what is done.
constexpr const char* kFingerprintTag = "UNBRAID_JOB";

/// Where a song's stems came from. It gives their files a name, a depth and tags.
struct Origin {
  std::filesystem::path file;
  SourceFormat format;
  Tags tags;
  std::string model;  // empty if nothing was separated, and the title then stays as it is
  std::string track;  // for {track}; by default, the file's name
  // At which it is exported. Names follow them.
  double speed = 1;
  double semitones = 0;
};

/// The paths of an export's files inside its folder, one for each of export_parts() and then of the options'
/// sessions. It touches no file, so it serves as a preview. From 2 on, `number` sets them apart from those of
/// another song of the same name.
std::vector<std::filesystem::path> export_names(const ExportOptions& options, const StemLayout& stems,
                                                const Origin& origin, int number = 1);

/// export_names() inside `folder`, with the lowest number at which none of them exists. They are portable if
/// its file system needs that.
std::vector<std::filesystem::path> unused_export_paths(const std::filesystem::path& folder,
                                                       const ExportOptions& options, const StemLayout& stems,
                                                       const Origin& origin);

/// About how many bytes export_audio() writes for so many seconds of output. Throws if the format cannot hold
/// them.
std::int64_t estimated_export_bytes(const ExportOptions& options, const StemLayout& stems,
                                    const Origin& origin, double seconds);

enum class ExportPass {
  rendering,
  rescaling,  // only if the level has to change
};

struct ExportJob {
  /// One mono or stereo stem for each leaf of `layout`. It is read once, in order, on the calling thread.
  AudioSource& stems;
  StemLayout layout;
  Origin origin;
  ExportOptions options;
  /// One for each of export_names(). An empty path leaves that file out.
  std::vector<std::filesystem::path> paths;

  Arrangement arrangement;
  std::optional<FrameRange> range;
  /// The song itself; needed only if the stems do not sum to it.
  AudioSource* song = nullptr;
  Workers workers;
  /// On the calling thread. The fraction starts from 0 in each pass.
  std::function<void(ExportPass, double fraction)> on_progress;

  /// With none, a file that has one of the names is replaced. Otherwise it is kept, and this gives other
  /// `paths` to try, on the same file system.
  std::function<std::vector<std::filesystem::path>()> next_paths;
  /// Called once the files are whole. It may throw to give them up.
  std::function<void()> before_commit;
  /// The part of the song that `stems` cover, if not all of it.
  std::optional<FrameRange> excerpt;
  /// The paths with none left out, for a session to name. Without it, that is `paths`.
  std::function<std::vector<std::filesystem::path>()> all_paths;
  /// For export_to_unused_paths(), which calls it if it needs the song's beats or key.
  std::function<Analysis()> analyse;
};

struct ExportResult {
  AudioShape shape;  // of each file, or of each stream of an NI Stems file
  float gain = 1;    // for a loudness, or below 1 if the files would have clipped
  /// For the user, a line each: another rate or depth, the gain.
  std::vector<std::string> notices;
  std::vector<std::filesystem::path> paths;  // the job's, or the last that `next_paths` gave
};

/// Renders stems into files, with all that was written on the song. Each gets its name only once all are
/// whole, so a failure or a stop leaves nothing but what its message lists. The same job gives the same
/// bytes.
ExportResult export_audio(const ExportJob& job);

/// The same after fit_to_music(), and to unused_export_paths(), which it chooses again if another program
/// takes one meanwhile.
ExportResult export_to_unused_paths(ExportJob job, const std::filesystem::path& folder);

}  // namespace unbraid
