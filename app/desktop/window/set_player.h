#pragma once

#include "app/desktop/window/documents.h"

class QAction;

namespace unbraid {

class SetBar;

/// Plays a set list through: it opens each song in its turn, at the set's loudness.
class SetPlayer final : public QObject {
  Q_OBJECT

 public:
  SetPlayer(Services& services, Session& session, Transport& transport, Documents& documents,
            SongMemory& memory, NoticeArea& notices);

  /// The window takes it into its layout. It is hidden while no set plays.
  QWidget* bar() const;
  QAction* previous() const { return previous_; }
  QAction* next() const { return next_; }

  void play_from(EntryId entry);
  /// Asks before something that would cut short an entry that is being heard. True if there is none.
  bool may_interrupt(const QString& question, const QString& answer) const;
  /// If the program ended in the middle of a set.
  void offer_to_resume();
  /// After the library has changed.
  void refresh();

 signals:
  /// Another entry is open, or none is.
  void moved();
  /// For the singer's screen: the open entry's note, and what comes next. Both are empty outside a set.
  void place_changed(const QString& note, const QString& coming);

 private:
  void begin_entry();
  void open_entry(EntryId entry, bool play);
  void watch_for_end();
  /// Opens the nearest entry in that direction whose file is there.
  void step(int direction, bool play);
  bool waits() const;

  Services& services_;
  Session& session_;
  Transport& transport_;
  Documents& documents_;
  SongMemory& memory_;
  NoticeArea& notices_;
  QAction* previous_;
  QAction* next_;
  SetBar* bar_;

  std::vector<SetEntry> entries_;
  EntryId asked_ = 0;  // it may not be open yet
  /// Where `asked_` stands in `entries_`. If it has been taken out, its neighbours stay what they were.
  std::ptrdiff_t place_before_ = -1;
  std::ptrdiff_t place_after_ = 0;
  bool plays_on_opening_ = false;
  bool was_playing_ = false;
  QTimer timer_;
};

}  // namespace unbraid
