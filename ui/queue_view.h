#pragma once

#include <QWidget>
#include <functional>
#include <set>
#include <vector>

class QLabel;
class QPushButton;
class QStackedWidget;
class QTreeView;

namespace unbraid {

class QueueTable;

struct QueueRow {
  enum class Look { waiting, running, done, failed, cancelled };

  QString name;
  QString folder;
  Look look = Look::waiting;
  QString state;
  QString detail;  // such as the cause of a failure
  double progress = 0;
  QString time_left;
  QString own_key;  // both are empty where the batch's settings hold
  QString own_mix;
};

/// The batch page: the queue, and beside it a panel of settings.
class QueueView final : public QWidget {
  Q_OBJECT

 public:
  using Ids = std::set<std::uint64_t>;
  /// Asked only for the rows that are on screen.
  using RowAt = std::function<QueueRow(int row)>;

  explicit QueueView(QWidget* settings);

  /// One id a row, by which the selection is kept.
  void set_rows(std::vector<std::uint64_t> ids, RowAt row_at);
  void set_state(const QString& summary, bool running, bool can_start, bool scanning);
  /// Shown beside Start: settings that change the music, and may have scrolled out of sight.
  void set_reminder(const QString& text);

 signals:
  void add_files_requested();
  void add_folder_requested();
  void start_requested();
  void pause_requested();
  void clear_requested();
  void cancel_requested(const unbraid::QueueView::Ids& ids);
  void retry_requested(const unbraid::QueueView::Ids& ids);
  void track_requested(const unbraid::QueueView::Ids& ids);
  void own_settings_requested(const unbraid::QueueView::Ids& ids);
  void remove_requested(const unbraid::QueueView::Ids& ids);
  void move_requested(const unbraid::QueueView::Ids& ids, int places);
  void open_requested(int row);
  void reveal_requested(int row);

 private:
  QLayout* make_add_buttons(const char* first_role);
  QWidget* make_toolbar();
  Ids selected() const;
  void move_selected_before(int row);

  QueueTable* table_;
  QTreeView* list_;
  QStackedWidget* pages_;
  QLabel* summary_;
  QLabel* reminder_;
  QPushButton* start_;
  bool running_ = false;
};

}  // namespace unbraid
