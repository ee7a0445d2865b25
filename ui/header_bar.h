#pragma once

#include <QWidget>

class QAction;
class QButtonGroup;
class QLabel;
class QMenu;
class QProgressBar;
class QPushButton;

namespace unbraid {

enum class Page { editor, batch, models, library };

/// The top of the window: the pages, the open song, how its separation stands, the model, and Export.
class HeaderBar final : public QWidget {
  Q_OBJECT

 public:
  explicit HeaderBar(QAction* export_song);

  /// The title of a song shows on every page, and its tools in the editor.
  void show_page(Page page, bool with_song);
  void set_song(const QString& title, const QString& details);
  /// A `fraction` below 1 shows a bar. `role` colours the text.
  void set_status(const QString& text, double fraction, const char* role);
  /// `title` is such as "Quick".
  void set_model(const QString& title, const QString& name);
  /// Its owner fills it as it opens.
  QMenu& model_menu();
  void set_waiting_files(int count);

 signals:
  void page_chosen(unbraid::Page page);

 private:
  QButtonGroup* tabs_;
  QWidget* song_tools_;
  QLabel* title_;
  QLabel* details_;
  QLabel* status_;
  QProgressBar* progress_;
  QPushButton* model_;
};

}  // namespace unbraid
