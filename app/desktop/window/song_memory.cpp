#include "app/desktop/window/song_memory.h"

#include "app/engine/library/preparation.h"
#include "dsp/analysis/loudness.h"
#include "ui/notice_area.h"

namespace unbraid {
namespace {

constexpr std::chrono::milliseconds kKeepingInterval{250};
/// While the song plays. Once it stops, the place is kept at once.
constexpr int kPositionMilliseconds = 5000;

/// Until the entry itself has been measured, the whole song stands in for it.
std::optional<double> rough_loudness(const Library& library, SongId id, const Song& song,
                                     const std::stop_token& stop) {
  std::optional<double> lufs = library.songs.get(id).value_or(LibrarySong{}).lufs;
  if (!lufs) lufs = measure_loudness(*song.decoded.audio, stop).lufs;
  return loudness_as_played(lufs, song.shape().channels);
}

bool has_news(const Project& now, const Project& stored) {
  const auto work = [](const Project& project) {
    return std::tie(project.arrangement, project.loop, project.looping, project.model);
  };
  return work(now) != work(stored) || (!stored.source_hash.empty() && stored.source_hash != now.source_hash);
}

}  // namespace

Project Recollection::project(const std::string& usual_model) const {
  Project opened = met->project;
  if (opened.model.empty()) opened.model = usual_model;
  if (entry) {
    opened.arrangement = entry->performance.applied_to(opened.arrangement);
    opened.looping = false;
    opened.position = 0;
  }
  return opened;
}

Recollection recollect(Library& library, const Song& song, std::optional<int> audio_track, bool remembers,
                       std::optional<EntryId> entry, const std::stop_token& stop) {
  try {
    if (!remembers)
      return {library.songs.recognise(facts_of(song, audio_track, library.thumbnailer), song.profile.hash)};
    Recollection found{.met = meet_song(library, song, audio_track)};
    found.song = found.met->song;
    if (entry) found.entry = library.sets.entry(*entry);
    if (found.entry && found.entry->measured.empty())
      found.entry->lufs = rough_loudness(library, *found.song, song, stop);
    return found;
  } catch (const Error& error) {
    throw_if_stopped(stop);
    return {.failure = error.what()};
  }
}

Project recall_by_name(const Library& library, const std::filesystem::path& file,
                       std::optional<int> audio_track) {
  try {
    const std::optional<LibrarySong> song = library.songs.at_path(library_path(file), audio_track);
    return song ? library.memories.recall(*song).project : Project{};
  } catch (const Error&) {
    return {};  // recollect will meet the same failure, and report it
  }
}

SongMemory::SongMemory(Services& services, Session& session, Transport& transport, NoticeArea& notices)
    : services_(services), session_(session), transport_(transport), notices_(notices) {
  connect(&session, &Session::track_changed, this, [this] { stems_kept_ = false; });
  connect(&timer_, &QTimer::timeout, this, [this] {
    if (!failed_) keep();
  });
  timer_.start(kKeepingInterval);
}

void SongMemory::let_go() {
  since_position_.invalidate();
  keep();
  link_ = {};
  failed_ = false;
  notices_.withdraw("memory");
}

void SongMemory::take_on(Recollection recollection) {
  link_ = std::move(recollection);
  opening_model_ = session_.project().model;
  keep();
  if (!link_.failure.isEmpty() && !services_.library().file.trouble())
    notices_.post("memory",
                  {Notice::Kind::warning, tr("This song will not be remembered: %1.").arg(link_.failure)});
}

bool SongMemory::is_remembering() const {
  return link_.met && !failed_ && !services_.library().file.trouble();
}

void SongMemory::keep() {
  if (!link_.song) return;
  const bool failed_before = failed_;
  try {
    if (link_.entry) keep_performance();
    if (link_.met) keep_work();
    if (link_.met && !link_.entry) keep_position();
    keep_stems();
    failed_ = false;
    if (failed_before) notices_.withdraw("memory");
  } catch (const Error& error) {
    failed_ = true;
    notices_.post("memory", {Notice::Kind::warning,
                             tr("Your changes to this song are not being remembered: %1.").arg(error.what()),
                             {{tr("Try again"), [this] { keep(); }}}});
  }
  if (failed_ != failed_before) emit trust_changed();
}

/// The session's project, less what belongs to a set list or to the user's preferences.
Project SongMemory::own_project() const {
  const Project& stored = link_.met->project;
  Project own = session_.project();
  if (link_.entry) {
    const Arrangement& usual = stored.arrangement;
    own.arrangement = Performance{usual.semitones, usual.speed, usual.strips}.applied_to(own.arrangement);
    own.looping = stored.looping && own.loop;
  }
  // Repairs fit one model's stems. Otherwise a song follows the user to a better model.
  if (own.arrangement.edits.empty()) {
    own.model_hash.clear();
    if (stored.model.empty() && own.model == opening_model_) own.model.clear();
  }
  return own;
}

void SongMemory::keep_work() {
  Acquaintance& met = *link_.met;
  Project own = own_project();
  if (!has_news(own, met.project)) return;
  met.changed = services_.library().memories.keep(met.song, own);
  own.position = met.project.position;
  met.project = std::move(own);
}

void SongMemory::keep_performance() {
  const Arrangement& now = session_.arrangement();
  const Arrangement expected = link_.entry->performance.applied_to(link_.met->project.arrangement);
  Performance next = link_.entry->performance;
  if (now.semitones != expected.semitones) next.semitones = now.semitones;
  if (now.speed != expected.speed) next.speed = now.speed;
  if (now.strips != expected.strips) next.strips = now.strips;
  if (next == link_.entry->performance) return;
  services_.library().sets.set_performance(link_.entry->id, next);
  link_.entry->performance = next;
}

void SongMemory::keep_position() {
  const Player& player = transport_.player();
  const Frame position = transport_.position() < session_.song()->shape().frames ? transport_.position() : 0;
  const bool too_soon =
      player.playing() && since_position_.isValid() && !since_position_.hasExpired(kPositionMilliseconds);
  if (too_soon || position == link_.met->project.position) return;
  services_.library().memories.keep_position(link_.met->song, position);
  link_.met->project.position = position;
  since_position_.start();
}

void SongMemory::keep_stems() {
  const Track& track = *session_.track();
  if (stems_kept_ || track.progress() < 1) return;
  services_.library().songs.note_stems(
      *link_.song, {track.model().name, stem_entry_keys(track.model(), session_.song()->profile)});
  stems_kept_ = true;
}

void SongMemory::follow_library() {
  if (!link_.met || failed_) return;
  keep();
  const Library& library = services_.library();
  const Memory stored = library.memories.recall({.id = link_.met->song, .file = link_.met->project.source});
  const std::optional<SetEntry> entry = link_.entry ? library.sets.entry(link_.entry->id) : std::nullopt;
  const bool song_differs = stored.changed && stored.changed != link_.met->changed;
  const bool entry_differs = entry && entry->performance != link_.entry->performance;
  if (entry_differs) link_.entry->performance = entry->performance;
  if (song_differs) {
    link_.met->changed = stored.changed;
    show_stored(stored.project);
  } else if (entry_differs) {
    show_stored(link_.met->project);
  }
}

void SongMemory::show_stored(const Project& own) {
  Project& known = link_.met->project;
  known.arrangement = own.arrangement;
  known.loop = own.loop;
  known.looping = own.looping;
  const Project shown = link_.project({});
  session_.change(tr("Change in the Library"), [&](Arrangement& next) { next = shown.arrangement; });
  session_.set_loop(shown.loop, link_.entry ? session_.looping() : shown.looping);
}

}  // namespace unbraid
