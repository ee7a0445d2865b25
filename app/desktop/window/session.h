#pragma once

#include <QObject>
#include <memory>

#include "app/desktop/window/tasks.h"
#include "app/engine/project/history.h"
#include "app/engine/project/project.h"
#include "app/engine/song/song.h"
#include "app/engine/track/track.h"

namespace unbraid {

/// The open song, its stems, and what the user has done to them.
class Session final : public QObject {
  Q_OBJECT

 public:
  /// Null while nothing is open.
  const std::shared_ptr<const Song>& song() const { return song_; }
  const std::shared_ptr<Track>& track() const { return track_; }
  /// Says that `doing` must wait, unless the stems of `range` are final.
  QString once_final(const QString& doing, FrameRange range) const;
  const Arrangement& arrangement() const { return history_.current(); }
  const History& history() const { return history_; }
  /// All that would be saved.
  Project project() const;
  const std::optional<FrameRange>& loop() const { return project_.loop; }
  bool looping() const { return project_.looping; }

  /// The project keeps the model that it names, even if another has to stand in for it in `track`.
  void open(std::shared_ptr<const Song> song, std::shared_ptr<Track> track, Project project);
  /// Another model's stems of the same song. The edits carry over.
  void set_track(std::shared_ptr<Track> track);

  /// `name` is for the Undo menu. The steps of a `gesture` are undone as one.
  void change(const QString& name, const std::function<void(Arrangement&)>& how, bool gesture = false);
  void end_gesture() { history_.end_gesture(); }
  void undo();
  void redo();
  void set_loop(std::optional<FrameRange> loop, bool looping);

 signals:
  void song_changed();
  /// Also follows song_changed.
  void track_changed();
  /// Anything in the project. Also follows track_changed.
  void changed();

 private:
  void announce_track(std::shared_ptr<Track> replaced);

  std::shared_ptr<const Song> song_;
  std::shared_ptr<Track> track_;
  Project project_;  // but for its arrangement
  History history_;
  Tasks tasks_;
};

}  // namespace unbraid
