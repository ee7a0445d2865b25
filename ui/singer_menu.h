#pragma once

#include <QMenu>

#include "ui/timeline.h"

namespace unbraid {

/// All that can be done with the singers. It is in the menu bar, and the singer lane opens it too.
class SingerMenu final : public QMenu {
  Q_OBJECT

 public:
  SingerMenu(Timeline& timeline, QWidget* parent);

  const Singers& singers() const { return singers_; }
  void set_singers(const Singers& singers);

  void toggle_mute(int singer);
  /// What can be done with one singer.
  void add_singer_commands(QMenu& menu, int singer);
  void add_selection_commands(QMenu& menu);

 signals:
  /// With a count of 0, however many there are.
  void find_requested(int count);
  /// `name` is for the Undo menu.
  void change_requested(const QString& name, const unbraid::Singers& singers);
  void rename_requested(int singer);
  void export_requested(int singer);
  void style_requested(unbraid::FrameRange range);
  void singers_changed();

 private:
  void fill();
  QString entry_for(int singer) const;
  void give_selection_to(int singer);

  Timeline& timeline_;
  Singers singers_;
};

QColor singer_colour(int singer);

}  // namespace unbraid
