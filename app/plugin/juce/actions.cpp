#include "app/plugin/juce/actions.h"

#include <list>
#include <tuple>

#include "app/plugin/core/command_line.h"
#include "app/plugin/core/exports.h"
#include "app/plugin/juce/audio_files.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_set.h"
#include "dsp/os/child_process.h"

namespace unbraid::plugin {
namespace {

namespace fs = std::filesystem;

fs::path create_unused_folder(const fs::path& parent) {
  fs::path folder = parent / "Unbraid stems";
  for (int number = 2; !create_new_folder(folder); ++number)
    folder = parent / concat("Unbraid stems ", number);
  return folder;
}

/// A file that has been handed out is never written again, since a song may use it.
void hand_out(AudioSource& audio, const Takes& takes, const fs::path& path, const Job::Progress& progress,
              const std::stop_token& stop) {
  if (exists(path)) return;
  AtomicFile file(path);
  write_bwf(audio, export_range(takes).start, file, progress, stop);
  std::ignore = file.commit_new();  // if another instance came first, its file is the same
}

}  // namespace

void Actions::start(std::string title, Job::Work work) {
  if (!job_.start(std::move(title), std::move(work))) throw Error("Wait for what is running, or cancel it.");
}

void Actions::place_file(const fs::path& file, Frame position) {
  const Format format = engine_.status().format;
  if (!format.is_supported()) throw Error("Files cannot be placed at this sample rate.");
  start(concat("Reading ", file.filename().string()), [=, this](const auto& progress, const auto& stop) {
    std::optional<DecodedFile> decoded;
    std::unique_ptr<AudioSource> audio = open_plain_audio(file);
    if (!audio) audio = open_plain_audio(decoded.emplace(file, stop).wav());
    if (!audio) throw file_error(file, "is empty, or longer than 6 hours");
    engine_.add_clip(
        naming_file(file, [&] { return clip_from_file(*audio, format, position, progress, stop); }));
    return concat("Placed ", file.filename().string(), " at ", position_text(position, format.rate), ".");
  });
}

void Actions::export_stems(const fs::path& parent) {
  engine_.release();
  start("Exporting", [=, takes = *engine_.status().takes](const auto& progress, const auto& stop) {
    const Frame position = export_range(takes).start;
    fs::path folder = create_unused_folder(parent);
    try {
      std::list<AtomicFile> files;
      for (int stem = 0; stem < kStems; ++stem) {
        ExportedStem audio(takes, stem, stop);
        write_bwf(
            audio, position, files.emplace_back(folder / concat(kStemNames[stem], ".wav")),
            [&](double share) { progress((stem + share) / kStems); }, stop);
      }
      std::vector<AtomicFile*> drafts;
      for (AtomicFile& file : files) drafts.push_back(&file);
      while (!commit_all_new(drafts)) {
        folder = create_unused_folder(parent);
        for (AtomicFile& file : files) file.set_destination(folder / file.destination().filename());
      }
    } catch (const Error&) {
      std::error_code unless_empty;
      fs::remove(folder, unless_empty);
      throw;
    }
    return concat("Exported to ", folder.string());
  });
}

std::optional<fs::path> Actions::file_to_drag(int stem) {
  const Takes takes = *engine_.status().takes;
  fs::path path = handed_out_path(takes, kStemNames[stem]);
  if (exists(path)) return path;
  if (job_.is_running()) return std::nullopt;
  start(concat("Preparing ", kStemNames[stem]), [=](const auto& progress, const auto& stop) {
    ExportedStem audio(takes, stem, stop);
    hand_out(audio, takes, path, progress, stop);
    return concat(path.filename().string(), " is ready to drag.");
  });
  return std::nullopt;
}

void Actions::open_in_app() {
  engine_.release();
  start("Opening in Unbraid", [takes = *engine_.status().takes](const auto& progress, const auto& stop) {
    const fs::path app = installed_program("unbraid-gui");
    ClipSource mix = captured_mix(takes);
    const fs::path path = handed_out_path(takes, "capture");
    hand_out(mix, takes, path, progress, stop);
    launch_child(app, {path.string()});
    return std::string();
  });
}

void Actions::download_model(const std::string& name) {
  start(concat("Downloading ", name), [=, this](const auto& progress, const auto& stop) {
    fetch_model(name, progress, stop);
    engine_.set_model(name);
    return concat(name, " is installed.");
  });
}

}  // namespace unbraid::plugin
