#include "app/engine/library/set_export.h"

#include <algorithm>
#include <cmath>

#include "app/engine/analysis/analyse.h"
#include "app/engine/export/export.h"
#include "app/engine/export/name_template.h"
#include "app/engine/export/portable_names.h"
#include "dsp/base/text.h"
#include "dsp/mix/presets.h"
#include "dsp/os/atomic_file.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// The names are portable, since a set is likely to travel on a USB stick.
fs::path new_folder_for(const std::string& set_name, const fs::path& parent) {
  create_folders(parent);
  const NameTemplate pattern = parse_name_template("{track}");
  for (int number = 1;; ++number) {
    fs::path folder = parent / portable_name(pattern.expand({{NameField::track, set_name}}, number).string());
    if (create_new_folder(folder)) return folder;
  }
}

/// With as many digits as the last has, so that the files sort in order.
std::string padded_number(std::size_t number, std::size_t last) {
  const std::string digits = concat(number);
  return std::string(std::max<std::size_t>(concat(last).size(), 2) - digits.size(), '0') + digits;
}

std::string title_of_mix(const Strips& strips, const StemLayout& stems) {
  const std::vector<MixPreset> presets = mix_presets(stems);
  const auto found = std::ranges::find(presets, strips, &MixPreset::strips);
  return found == presets.end() ? "Mix" : found->title;
}

ExportResult export_entry(const Workshop& workshop, EntryId entry, const std::string& number,
                          AudioFormat format, const fs::path& folder, const ProgressReport& on_progress) {
  OpenedEntry opened = open_entry(workshop, entry);
  await_stems(workshop, opened, [&](double fraction) { on_progress(fraction / 2); });
  const Song& song = opened.song;
  const StemLayout& layout = opened.track->layout();
  Arrangement arrangement = opened.plan.project.arrangement;
  arrangement.master_db = 0;
  if (!arrangement.grid && (arrangement.click.on || arrangement.click.count_in_bars > 0))
    arrangement.grid = analyse_song(*song.decoded.audio, song.profile, {workshop.workers}).grid;
  ExportOptions options{.format = format,
                        .clip_mode = ClipMode::limit,
                        .mix_title = title_of_mix(arrangement.strips, layout),
                        .name_template = "{track}.{ext}",
                        .portable_names = true};
  options.loudness = kSetLoudness;
  const std::string& note = opened.plan.entry.note;
  const std::string name =
      concat(number, ' ', opened.plan.song.title, note.empty() ? "" : concat(" (", note, ")"));
  FinalStems stems(*opened.track, workshop.workers.stop);
  const auto report = [&](ExportPass pass, double fraction) {
    if (pass == ExportPass::rendering) on_progress(0.5 + fraction / 2);
  };
  return export_to_unused_paths(
      {.stems = stems,
       .layout = layout,
       .origin = {song.file, song.decoded.format, song.tags, opened.track->model().name, name},
       .options = options,
       .arrangement = arrangement,
       .workers = workshop.workers,
       .on_progress = report},
      folder);
}

std::string playlist_lines(const PlannedSong& plan, const ExportResult& written) {
  const LibrarySong& song = plan.song;
  const std::string note = plan.entry.note.empty() ? "" : concat(" (", plan.entry.note, ")");
  return concat("#EXTINF:", std::lround(written.shape.seconds()), ',', song.artist,
                song.artist.empty() ? "" : " - ", song.title, note, '\n',
                written.paths.front().filename().string(), '\n');
}

}  // namespace

SetExport export_set(const Workshop& workshop, const SetList& set, AudioFormat format, const fs::path& parent,
                     const ProgressReport& on_progress) {
  const std::vector<PlannedSong> plans = plan_set(workshop.library, set.id, workshop.usual_model);
  if (plans.empty()) throw Error("the set list is empty");
  SetExport result{.folder = new_folder_for(set.name, parent)};
  std::string playlist = "#EXTM3U\n";
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const auto report = [&](double fraction) {
      if (on_progress)
        on_progress((static_cast<double>(index) + fraction) / static_cast<double>(plans.size()));
    };
    try {
      const ExportResult written =
          export_entry(workshop, plans[index].entry.id, padded_number(index + 1, plans.size()), format,
                       result.folder, report);
      result.files.push_back(written.paths.front());
      playlist += playlist_lines(plans[index], written);
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::cancelled || error.kind() == Error::Kind::disk_full) throw;
      result.failures.push_back(concat(plans[index].song.title, ": ", error.what()));
    }
  }
  if (result.files.empty()) {
    std::error_code ignored;
    fs::remove(result.folder, ignored);
  } else {
    write_file_atomically(result.folder / "Playlist.m3u8", playlist);
  }
  return result;
}

}  // namespace unbraid
