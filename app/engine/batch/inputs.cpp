#include "app/engine/batch/inputs.h"

#include <algorithm>
#include <deque>
#include <set>

#include "app/engine/export/export.h"
#include "dsp/base/error.h"
#include "dsp/io/ni_stems.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

bool is_wanted(const fs::path& file, Scan scan) {
  const bool named_as_audio = has_audio_extension(file);
  if (has_ni_stems_name(file) || (!named_as_audio && !has_video_extension(file))) return false;
  if (scan == Scan::songs && !read_tags(file).text(kModelTag).empty()) return false;
  if (named_as_audio) return true;  // if it does not decode, the user should hear of it
  return has_audio_stream(file);
}

class FolderScan {
 public:
  FolderScan(Scan scan, std::stop_token stop) : scan_(scan), stop_(std::move(stop)) {}

  std::vector<Input> run(const fs::path& root) {
    // Links wait until last, so that a folder is mirrored under its own name if it has one here.
    for (links_.push_back({root}); !links_.empty(); links_.pop_front()) visit(links_.front());
    if (found_.empty()) found_.push_back({root, {}, file_error(root, "holds no audio to work on").what()});
    return std::move(found_);
  }

 private:
  struct Folder {
    fs::path path;
    fs::path within_root;
  };

  void visit(const Folder& folder) {
    if (!visited_.insert(file_id(folder.path)).second) return;
    std::error_code code;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder.path, code); !code && entry != end(entry);
         entry.increment(code)) {
      entries.push_back(*entry);
    }
    if (code) found_.push_back({folder.path, {}, file_error(folder.path, "read the folder", code).what()});
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      throw_if_stopped(stop_);
      const fs::path name = entry.path().filename();
      if (is_hidden(name.string())) continue;
      if (entry.is_directory(code)) {
        const Folder inner{entry.path(), folder.within_root / name};
        entry.is_symlink(code) ? links_.push_back(inner) : visit(inner);
      } else if (code != std::errc::too_many_symbolic_link_levels && is_wanted(entry.path(), scan_)) {
        found_.push_back({entry.path(), folder.within_root});
      }
    }
  }

  /// Such as macOS's "._song.mp3" and ".Trashes". A title like "...Baby One More Time" is not.
  static bool is_hidden(const std::string& name) { return name.starts_with('.') && !name.starts_with(".."); }

  Scan scan_;
  std::stop_token stop_;
  std::set<std::optional<FileId>> visited_;
  std::deque<Folder> links_;
  std::vector<Input> found_;
};

}  // namespace

std::vector<Input> find_inputs(std::span<const fs::path> paths, const std::stop_token& stop, Scan scan) {
  std::vector<Input> inputs;
  std::set<std::pair<std::optional<FileId>, fs::path>> seen;
  for (const fs::path& path : paths) {
    throw_if_stopped(stop);
    std::error_code unknown;
    for (Input& input :
         fs::is_directory(path, unknown) ? FolderScan(scan, stop).run(path) : std::vector{Input{path}}) {
      // By folder and name, so that two links to one file each get their stems.
      const std::optional<FileId> folder =
          file_id(input.file.has_parent_path() ? input.file.parent_path() : ".");
      if (seen.emplace(folder, folder ? input.file.filename() : input.file).second) {
        inputs.push_back(std::move(input));
      }
    }
  }
  return inputs;
}

}  // namespace unbraid
