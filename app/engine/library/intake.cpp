#include "app/engine/library/intake.h"

#include <algorithm>
#include <thread>

#include "app/engine/batch/inputs.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// Few enough that the window never waits long for the library.
constexpr std::size_t kSongsAtOnce = 32;

struct FoundProject {
  fs::path file;
  Project project;
  fs::file_time_type written;
};

std::vector<fs::path> projects_near(const fs::path& song) {
  std::vector<fs::path> files;
  std::error_code code;
  for (fs::directory_iterator item(song.parent_path(), code); !code && item != end(item);
       item.increment(code)) {
    if (is_project_file(item->path())) files.push_back(item->path());
  }
  std::ranges::partition(files, [&](const fs::path& file) { return file.stem() == song.stem(); });
  files.resize(std::min<std::size_t>(files.size(), kMaxProjectsBeside));
  return files;
}

std::optional<FoundProject> latest_project_of(const Song& song, const fs::path& file) {
  std::optional<FoundProject> latest;
  for (const fs::path& candidate : projects_near(file)) {
    try {
      std::error_code code;
      FoundProject found{candidate, load_project(candidate), fs::last_write_time(candidate, code)};
      const bool is_of_song = found.project.source_hash == song.profile.hash || found.project.source == file;
      if (is_of_song && (!latest || found.written > latest->written)) latest = std::move(found);
    } catch (const Error&) {
      continue;  // the user hears of it on opening that file, and has not asked to
    }
  }
  return latest;
}

/// The two clocks have no conversion that every standard library offers.
std::chrono::system_clock::time_point as_system_time(fs::file_time_type time) {
  const auto age = fs::file_time_type::clock::now() - time;
  return std::chrono::system_clock::now() - std::chrono::floor<std::chrono::milliseconds>(age);
}

}  // namespace

Intake add_to_library(Library& library, std::span<const fs::path> paths, const std::stop_token& stop,
                      const std::function<void(double)>& on_progress) {
  const std::vector<Input> inputs = find_inputs(paths, stop);
  Intake intake;
  std::vector<SongFacts> waiting;
  for (std::size_t done = 0; const Input& input : inputs) {
    throw_if_stopped(stop);
    try {
      if (!input.error.empty()) throw Error(input.error);
      waiting.push_back(read_facts(input.file, std::nullopt, library.thumbnailer));
    } catch (const Error& error) {
      intake.refusals.emplace_back(error.what());
    }
    ++done;
    if (waiting.size() < kSongsAtOnce && done < inputs.size()) continue;
    std::ranges::copy(library.songs.add(waiting), std::back_inserter(intake.songs));
    waiting.clear();
    if (on_progress) on_progress(static_cast<double>(done) / static_cast<double>(inputs.size()));
  }
  return intake;
}

void refresh_library(Library& library, const StemCache& cache, const std::stop_token& stop) {
  std::vector<SongId> gone;
  constexpr int kSongsBetweenRests = 8;
  int count = 0;
  for (const SongId id : library.songs.all()) {
    throw_if_stopped(stop);
    // The library's lock is not fair, so without a rest a search would never get it.
    if (++count % kSongsBetweenRests == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::optional<LibrarySong> song = library.songs.get(id);
    if (!song) continue;
    if (!song->stems.are_in(cache)) library.songs.note_stems(id, {});
    const std::optional<std::string> revision = file_revision(song->file);
    if (!revision && !song->missing) gone.push_back(id);
    if (gone.size() == kSongsAtOnce) library.songs.note_missing(std::exchange(gone, {}));
    if (!revision || (revision == song->revision && !song->missing)) continue;
    try {
      library.songs.add(std::vector{read_facts(song->file, song->audio_track, library.thumbnailer)});
    } catch (const Error& error) {
      if (song->problem != error.what()) library.songs.note_problem(id, error.what());
    }
  }
  library.songs.note_missing(gone);
}

Acquaintance meet_song(Library& library, const Song& song, std::optional<int> audio_track) {
  const SongFacts facts = facts_of(song, audio_track, library.thumbnailer);
  const SongId id = library.songs.recognise(facts, song.profile.hash);
  const Memory memory = library.memories.recall({.id = id, .file = facts.file, .audio_track = audio_track});
  Acquaintance met{.song = id, .project = memory.project, .changed = memory.changed};
  const std::optional<FoundProject> found = latest_project_of(song, facts.file);
  if (!found) return met;
  if (!memory.changed && found->project.source_hash == song.profile.hash) {
    met = {.song = id, .project = found->project, .project_beside = found->file, .adopted = true};
    met.project.source = facts.file;
    met.project.audio_track = audio_track;
    met.changed = library.memories.keep(id, met.project);
  } else if (found->project.arrangement != memory.project.arrangement &&
             (!memory.changed || as_system_time(found->written) > *memory.changed)) {
    met.project_beside = found->file;
  }
  return met;
}

}  // namespace unbraid
