#pragma once

#include <QWidget>

#include "ui/cue_lane.h"

namespace unbraid {

/// The singer's window: the line to sing in large type, between the one before it and those to come. It is
/// dark in either theme, as suits a stage. Its accessible description is the line to sing.
class LyricsScreen final : public QWidget {
  Q_OBJECT

 public:
  LyricsScreen();

  /// Fills a display other than that of `window` if there is one, and then leaves the keyboard with `window`.
  void open_beside(const QWidget& window);

  /// `lines` are in order, and do not overlap. `note` is shown if there are none.
  void set_song(const QString& title, std::vector<Cue> lines, const QString& note);
  /// Who sings this song of a set list, and what comes next. Either may be empty.
  void set_place(const QString& singer, const QString& coming);
  /// `frames_per_second` is how fast the song's frames pass at this speed.
  void show_position(Frame position, double frames_per_second);

 signals:
  void play_toggled();
  void skip_requested(int direction);
  void closed();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  /// All that decides the picture.
  struct Moment {
    int line = 0;  // the one in the middle: that being sung, or else the next
    bool singing = false;
    int countdown = 0;  // seconds until it starts, if they are few
    int progress = 0;   // pixels of the bar under it

    bool operator==(const Moment&) const = default;
  };

  /// Both are shares of the height.
  QRect band(double top, double share) const;
  QRect progress_bar() const;
  void draw_line(QPainter& painter, int index, const QRect& room, const QColor& colour) const;

  QString title_;
  QString note_;
  QString singer_;
  QString coming_;
  std::vector<Cue> lines_;
  Moment moment_;
};

}  // namespace unbraid
