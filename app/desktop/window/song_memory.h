#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "app/desktop/window/transport.h"
#include "app/engine/library/intake.h"

namespace unbraid {

/// How the open song stands to the library.
struct Recollection {
  std::optional<SongId> song;  // none if the library failed
  /// None for a project, whose own file keeps its changes.
  std::optional<Acquaintance> met;
  /// If it is played from a set list. Its loudness is then known, at least roughly.
  std::optional<SetEntry> entry;
  QString failure;

  /// What to open the song with. Needs `met`.
  Project project(const std::string& usual_model) const;
};

/// For a worker: adds a song that has been decoded to the library, and recalls it if it `remembers`.
Recollection recollect(Library& library, const Song& song, std::optional<int> audio_track, bool remembers,
                       std::optional<EntryId> entry, const std::stop_token& stop);

/// For a worker: what the song at this path remembers, before its audio can confirm that it is that song.
Project recall_by_name(const Library& library, const std::filesystem::path& file,
                       std::optional<int> audio_track);

/// Keeps what is done to the open song in the library, as it happens. While the song is played from a set
/// list, its key, speed and mix go to that entry. What another window or the set's page changes comes into
/// the session.
class SongMemory final : public QObject {
  Q_OBJECT

 public:
  SongMemory(Services& services, Session& session, Transport& transport, NoticeArea& notices);

  /// Call these two around the opening of a song.
  void let_go();
  void take_on(Recollection recollection);

  /// Writes what has changed, and does not wait for the timer.
  void keep();
  /// After the library has changed.
  void follow_library();

  /// Whether the session's changes are sure to be there next time.
  bool is_remembering() const;
  std::optional<SongId> song() const { return link_.song; }
  const std::optional<SetEntry>& entry() const { return link_.entry; }

 signals:
  /// The answer of is_remembering, through no change to the session.
  void trust_changed();

 private:
  void keep_work();
  void keep_performance();
  void keep_position();
  void keep_stems();
  Project own_project() const;
  void show_stored(const Project& own);

  Services& services_;
  Session& session_;
  Transport& transport_;
  NoticeArea& notices_;
  Recollection link_;  // as the library now has it
  std::string opening_model_;
  bool stems_kept_ = false;
  bool failed_ = false;
  QElapsedTimer since_position_;
  QTimer timer_;
};

}  // namespace unbraid
