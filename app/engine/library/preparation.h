#pragma once

#include "app/engine/library/library.h"
#include "app/engine/track/track.h"

// The slow work that is done ahead of time: listening to new songs, and getting a set ready to play.

namespace unbraid {

/// The level at which a set is played and exported, in LUFS. It leaves room for the peaks of a sparse mix.
constexpr double kSetLoudness = -18;

/// What that work needs. Asking the workers to stop ends it with an Error of that kind.
struct Workshop {
  Library& library;
  StemCache cache;
  std::string usual_model;
  std::function<Model(const std::string& name)> load_model;
  Workers workers;
};

using ProgressReport = std::function<void(double fraction)>;

/// An entry of a set with all that decides how it sounds.
struct PlannedSong {
  SetEntry entry;
  LibrarySong song;
  /// The song's own, with the entry's performance and a named model.
  Project project;
  /// A hash of all that its loudness depends on.
  std::string sound;
  std::string problem;  // why it cannot be prepared

  bool has_stems() const { return song.stems.model == project.model; }
  bool is_ready() const { return has_stems() && entry.measured == sound; }
};

/// Both read only the library. An entry that has been removed has no plan.
std::optional<PlannedSong> plan_entry(const Library& library, EntryId entry, const std::string& usual_model);
std::vector<PlannedSong> plan_set(const Library& library, SetId set, const std::string& usual_model);

/// An entry's song, decoded, with its stems on their way.
struct OpenedEntry {
  Song song;
  PlannedSong plan;  // as of after the song was recognised
  std::unique_ptr<Track> track;
};

OpenedEntry open_entry(const Workshop& workshop, EntryId entry);
/// Waits until all of the stems are there, and notes that in the library. False if the cache could not take
/// them.
bool await_stems(const Workshop& workshop, OpenedEntry& opened, const ProgressReport& on_progress);

/// Separates the song, and measures its loudness as the entry has it.
void prepare_entry(const Workshop& workshop, EntryId entry, const ProgressReport& on_progress = {});

/// The change in level that brings `lufs` to kSetLoudness, within what a strip could do.
float matching_gain_db(std::optional<double> lufs);
/// A mono song is played from both loudspeakers, which is louder than a meter has it.
std::optional<double> loudness_as_played(std::optional<double> lufs, int channels);

/// Decodes a song, so that it can be recognised from then on, and finds its tempo, key and loudness. If it
/// cannot be decoded, that is noted in the library.
void survey_song(const Workshop& workshop, SongId song);

}  // namespace unbraid
