#include "app/engine/library/preparation.h"

#include <algorithm>

#include "app/engine/analysis/analyse.h"
#include "app/engine/library/intake.h"
#include "dsp/analysis/loudness.h"
#include "dsp/base/content_hash.h"
#include "dsp/os/file_status.h"
#include "dsp/render/renderer.h"

namespace unbraid {
namespace {

/// Without the click and the master volume, which matching leaves out.
Arrangement music_of(const Arrangement& whole) {
  return {.edits = whole.edits,
          .strips = whole.strips,
          .speed = whole.speed,
          .semitones = whole.semitones,
          .singers = whole.singers};
}

std::optional<PlannedSong> plan_of(const Library& library, const SetEntry& entry,
                                   const std::string& usual_model) {
  const std::optional<LibrarySong> song = library.songs.get(entry.song);
  if (!song) return std::nullopt;
  PlannedSong plan{.entry = entry, .song = *song, .problem = song->problem};
  try {
    plan.project = library.memories.recall(*song).project;
  } catch (const Error& error) {
    plan.problem = error.what();
  }
  if (song->missing) plan.problem = file_error(song->file, "is no longer there").what();
  plan.project.model = song->model(usual_model);
  plan.project.arrangement = entry.performance.applied_to(plan.project.arrangement);
  const Project heard{.source_hash = song->audio_hash,
                      .model = plan.project.model,
                      .arrangement = music_of(plan.project.arrangement)};
  plan.sound = ContentHash().add(project_text(heard)).hex();
  return plan;
}

PlannedSong required_plan(const Workshop& workshop, EntryId entry) {
  std::optional<PlannedSong> plan = plan_entry(workshop.library, entry, workshop.usual_model);
  if (!plan) throw Error("the song has been taken out of the set list");
  return std::move(*plan);
}

}  // namespace

std::optional<PlannedSong> plan_entry(const Library& library, EntryId entry, const std::string& usual_model) {
  const std::optional<SetEntry> found = library.sets.entry(entry);
  return found ? plan_of(library, *found, usual_model) : std::nullopt;
}

std::vector<PlannedSong> plan_set(const Library& library, SetId set, const std::string& usual_model) {
  std::vector<PlannedSong> plans;
  for (const SetEntry& entry : library.sets.entries(set)) {
    if (std::optional<PlannedSong> plan = plan_of(library, entry, usual_model))
      plans.push_back(std::move(*plan));
  }
  return plans;
}

OpenedEntry open_entry(const Workshop& workshop, EntryId entry) {
  const LibrarySong listed = required_plan(workshop, entry).song;
  Song song = open_song(listed.file, {.stop = workshop.workers.stop, .stream = listed.audio_track});
  if (meet_song(workshop.library, song, listed.audio_track).song != required_plan(workshop, entry).song.id)
    throw file_error(listed.file, "now holds another of the library's songs");
  PlannedSong plan = required_plan(workshop, entry);
  auto track = std::make_unique<Track>(song.decoded.audio, song.profile, workshop.cache,
                                       TrackOptions{.model = workshop.load_model(plan.project.model),
                                                    .pool = workshop.workers.pool,
                                                    .priority = workshop.workers.priority});
  return {std::move(song), std::move(plan), std::move(track)};
}

bool await_stems(const Workshop& workshop, OpenedEntry& opened, const ProgressReport& on_progress) {
  Track& track = *opened.track;
  const AudioShape shape = track.shape();
  AudioBuffer first_frame(shape.channels, 1);
  for (Frame start = 0; start < shape.frames; start += kTrackBlock) {
    track.read_final(start, first_frame, workshop.workers.stop);
    if (on_progress) on_progress(static_cast<double>(start) / static_cast<double>(shape.frames));
  }
  const KeptStems stems{opened.plan.project.model, stem_entry_keys(track.model(), opened.song.profile)};
  const bool are_cached = stems.are_in(workshop.cache);
  if (are_cached) workshop.library.songs.note_stems(opened.plan.song.id, stems);
  return are_cached;
}

void prepare_entry(const Workshop& workshop, EntryId entry, const ProgressReport& on_progress) {
  OpenedEntry opened = open_entry(workshop, entry);
  if (!await_stems(workshop, opened, on_progress)) throw Error("the cache of stems cannot be written");
  if (opened.plan.entry.measured == opened.plan.sound) return;
  FinalStems stems(*opened.track, workshop.workers.stop);
  Renderer mix(stems, opened.track->layout(), music_of(opened.plan.project.arrangement), RenderOutput::mix);
  const Loudness loudness = measure_loudness(mix, workshop.workers.stop);
  workshop.library.sets.note_loudness(entry, opened.plan.sound,
                                      loudness_as_played(loudness.lufs, mix.shape().channels));
}

float matching_gain_db(std::optional<double> lufs) {
  return std::clamp(static_cast<float>(kSetLoudness - lufs.value_or(kSetLoudness)), -kMaxGainDb, kMaxGainDb);
}

std::optional<double> loudness_as_played(std::optional<double> lufs, int channels) {
  constexpr double kTwiceThePower = 3.01;  // dB
  return lufs && channels == 1 ? *lufs + kTwiceThePower : lufs;
}

void survey_song(const Workshop& workshop, SongId song) {
  Library& library = workshop.library;
  const std::optional<LibrarySong> listed = library.songs.get(song);
  if (!listed) return;
  if (!file_id(listed->file)) return library.songs.note_missing(std::vector{song});
  try {
    const Song opened =
        open_song(listed->file, {.stop = workshop.workers.stop, .stream = listed->audio_track});
    if (!library.songs.get(song)) return;  // meeting it would bring it back
    const SongId known = meet_song(library, opened, listed->audio_track).song;
    library.songs.note_survey(known, analyse_song(*opened.decoded.audio, opened.profile, {workshop.workers}));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failed) throw;
    library.songs.note_problem(song, error.what());
  }
}

}  // namespace unbraid
