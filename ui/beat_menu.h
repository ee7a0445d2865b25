#pragma once

#include <QMenu>
#include <optional>

#include "dsp/music/beat_grid.h"
#include "dsp/music/key.h"

class QActionGroup;

namespace unbraid {

/// The commands that have to do with a song's beats and key, shared by the menu bar and the beat bar.
class BeatMenu final : public QMenu {
  Q_OBJECT

 public:
  explicit BeatMenu(QWidget* parent);

  /// Of the song as it was recorded.
  void show_music(const BeatGrid& grid, std::optional<Key> key, bool corrected);
  /// Just the corrections, for a button.
  QMenu* corrections() { return corrections_; }

  QAction *click, *count_in, *trainer;
  QAction *snap, *bar_ruler, *chords;
  QAction *halve, *twice, *tap, *type_tempo, *bar_line_here, *beat_here, *forget;

 signals:
  void meter_chosen(int meter);
  void key_chosen(unbraid::Key key);

 private:
  QMenu* make_meter_menu();
  QMenu* make_key_menu();

  QActionGroup* meters_;
  QActionGroup* keys_;
  QMenu* corrections_;
};

}  // namespace unbraid
