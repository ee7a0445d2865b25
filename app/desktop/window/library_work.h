#pragma once

#include <map>

#include "app/desktop/window/song_memory.h"
#include "app/engine/library/preparation.h"

namespace unbraid {

/// For a worker's thread. Make it on the window's, and give it the task's stop token.
Workshop workshop_of(Services& services, Priority priority);

/// Does the library's slow work, one song at a time, while the editor's own song is not being separated.
/// First it gets the coming songs of a set ready, and keeps their stems from eviction. Then it listens to new
/// songs.
class LibraryWork final : public QObject {
  Q_OBJECT

 public:
  /// How far the window lets it go at the moment.
  enum class Leave { nothing, sets_only, everything };

  LibraryWork(Services& services, Session& session, SongMemory& memory, std::function<Leave()> leave);

  /// The set to get ready, from the entry that is playing, and round again.
  void aim_at(std::vector<PlannedSong> plans);
  void toggle_pause();
  /// Stops what is running, and forgets all ids and failures.
  void reset();

  bool is_paused() const { return paused_; }
  /// Empty if there is nothing to do.
  QString activity() const;
  /// From 0 to 1, if that entry is being prepared.
  std::optional<double> progress_of(EntryId entry) const;
  /// Empty unless its preparation has failed.
  QString failure_of(const PlannedSong& plan) const;

 signals:
  void changed();
  /// Answer it with `aim_at`, or the same entry is prepared again.
  void entry_prepared();

 private:
  struct Job {
    std::optional<EntryId> entry;  // none for a survey
    SongId song = 0;

    bool operator==(const Job&) const = default;
  };

  struct Failure {
    std::string sound;  // another sound is worth another try
    QString message;
  };

  void hold_stems();
  const PlannedSong* next_to_prepare() const;
  std::optional<Job> next_job() const;
  void survey_open_song();
  void advance();
  void start(const Job& job);

  Services& services_;
  Session& session_;
  SongMemory& memory_;
  std::function<Leave()> leave_;
  std::vector<PlannedSong> coming_;  // as many as the cache has room for
  std::map<std::string, File> held_;
  std::map<EntryId, Failure> failures_;
  std::int64_t unsurveyed_ = 0;
  bool paused_ = false;
  QString told_activity_;
  QString halt_;  // why it has paused by itself
  std::optional<Job> running_;
  double progress_ = 0;
  std::stop_source stopper_;
  QTimer timer_;
  Tasks tasks_;
};

}  // namespace unbraid
