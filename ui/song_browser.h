#pragma once

#include <QPixmap>

#include "ui/id_list.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace unbraid {

/// The side of a cover in a row, in logical pixels.
constexpr int kCoverSide = 36;

struct SongRow {
  QString title, album, artist, tempo, key, length, state;
  ThemeColour state_colour = &Theme::text_dim;
  QString tooltip;
  QPixmap cover;
  bool is_open = false;
};

/// The Library page's table of songs, with its search.
class SongBrowser final : public QWidget {
  Q_OBJECT

 public:
  enum Column { title, artist, tempo, key, length, stems };

  explicit SongBrowser(const std::function<SongRow(IdList::Id song)>& row_of);

  QString search_text() const;
  Column sort_column() const;
  bool sorts_descending() const;
  IdList& list() { return *list_; }

  /// `total` counts those that the search leaves out too.
  void show_songs(IdList::Ids songs, std::int64_t total);
  /// What is being done in the background. An empty text hides it, with its button.
  void show_activity(const QString& text, bool paused);

 signals:
  void query_changed();
  void add_files_requested();
  void add_folder_requested();
  void open_requested(std::int64_t song);
  void set_requested(const std::vector<std::int64_t>& songs);
  void batch_requested(const std::vector<std::int64_t>& songs);
  void reveal_requested(std::int64_t song);
  void remove_requested(const std::vector<std::int64_t>& songs);
  void pause_toggled();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void lay_out_columns();
  QLayout* make_add_buttons(const char* first_role);
  QWidget* make_toolbar();

  IdList* list_;
  QLineEdit* search_;
  QStackedWidget* pages_;
  QLabel* count_;
  QLabel* activity_;
  QPushButton* pause_;
};

}  // namespace unbraid
