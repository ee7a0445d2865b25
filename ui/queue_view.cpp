#include "ui/queue_view.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTimer>
#include <QTreeView>

#include "ui/controls.h"
#include "ui/drop_zone.h"
#include "ui/editor_actions.h"
#include "ui/queue_table.h"
#include "ui/theme.h"

namespace unbraid {

QueueView::QueueView(QWidget* settings)
    : table_(new QueueTable(this)), list_(new QTreeView), pages_(new QStackedWidget) {
  list_->setAccessibleName(tr("Queue"));
  list_->setModel(table_);
  list_->setItemDelegate(new QueueRowPainter(list_));
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionsMovable(false);
  list_->header()->setSectionResizeMode(QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(QueueTable::time_left, QHeaderView::Fixed);
  list_->header()->resizeSection(QueueTable::time_left, 110);
  list_->header()->setSectionResizeMode(QueueTable::own_settings, QHeaderView::Fixed);
  list_->header()->resizeSection(QueueTable::own_settings, 140);
  list_->setDragDropMode(QAbstractItemView::InternalMove);
  // Once the drag is over, since moving rows resets the table.
  table_->on_drop = [this](int row) {
    QTimer::singleShot(0, this, [this, row] { move_selected_before(row); });
  };
  connect(list_, &QTreeView::doubleClicked, this, [this](const QModelIndex& index) {
    index.column() == QueueTable::own_settings ? emit own_settings_requested(selected())
                                               : emit open_requested(index.row());
  });

  auto* const zone = new DropZone(tr("Drop files or folders"),
                                  tr("Folders are searched all the way down, and their layout is kept."),
                                  make_add_buttons("primary"));
  pages_->addWidget(make_panel(nullptr, column({Stretch{}, row({Stretch{}, zone, Stretch{}}), Stretch{}})));
  pages_->addWidget(make_panel(nullptr, column({make_toolbar(), list_}, 0)));

  summary_ = new ElidedLabel({}, "dim");
  reminder_ = make_label({}, "warning");
  start_ = make_button({}, "primary");
  start_->setMinimumWidth(110);
  connect(start_, &QPushButton::clicked, this,
          [this] { running_ ? emit pause_requested() : emit start_requested(); });
  QWidget* const bottom =
      make_panel("bar-below", row({summary_, Stretch{}, reminder_, 8, start_}, 8, {16, 0, 20, 0}));
  bottom->setFixedHeight(60);
  QWidget* const side =
      make_panel("side", column({make_scrolling(column({settings, Stretch{}}, 0, {20, 14, 20, 14}))}));
  side->setFixedWidth(384);
  setLayout(column({row({pages_, side}, 0), bottom}, 0));
  setFocusProxy(list_);
}

QLayout* QueueView::make_add_buttons(const char* first_role) {
  QPushButton* const files = make_button(tr("Add files…"), first_role);
  QPushButton* const folder = make_button(tr("Add a folder…"));
  connect(files, &QPushButton::clicked, this, &QueueView::add_files_requested);
  connect(folder, &QPushButton::clicked, this, &QueueView::add_folder_requested);
  return row({files, folder});
}

QWidget* QueueView::make_toolbar() {
  QBoxLayout* const bar = row({make_add_buttons(nullptr), Stretch{}}, 2, {16, 0, 16, 0});
  const auto add = [&](const QString& text, const QKeySequence& key, const char* symbol_name, auto slot) {
    QAction* const action = make_action(list_, text, {key}, symbol_name);
    action->setEnabled(false);
    connect(action, &QAction::triggered, this, slot);
    list_->addAction(action);
    if (symbol_name != nullptr) bar->addWidget(make_action_button(action, "tool"));
    return action;
  };
  QAction* const own_settings = add(tr("Key and Mix…"), Qt::CTRL | Qt::Key_K, nullptr,
                                    [this] { emit own_settings_requested(selected()); });
  own_settings->setIconText(tr("Key and mix…"));
  own_settings->setToolTip(tr("Give the selected files a key and a mix of their own"));
  bar->addWidget(make_action_button(own_settings, nullptr));
  bar->addSpacing(14);
  const auto first_selected = [this] { return list_->selectionModel()->selection().first().top(); };
  add(tr("Open in the Editor"), Qt::CTRL | Qt::Key_Return, "waveform",
      [=, this] { emit open_requested(first_selected()); });
  add(tr("Show in Folder"), Qt::CTRL | Qt::Key_F, "folder",
      [=, this] { emit reveal_requested(first_selected()); });
  add(tr("Choose an Audio Track…"), Qt::CTRL | Qt::Key_T, nullptr,
      [this] { emit track_requested(selected()); });
  bar->addSpacing(14);
  add(tr("Move to the Top"), Qt::ALT | Qt::Key_Home, nullptr,
      [this] { emit move_requested(selected(), -table_->rowCount({})); });
  add(tr("Move Up"), Qt::ALT | Qt::Key_Up, "up", [this] { emit move_requested(selected(), -1); });
  add(tr("Move Down"), Qt::ALT | Qt::Key_Down, "down", [this] { emit move_requested(selected(), 1); });
  bar->addSpacing(14);
  add(tr("Retry"), Qt::CTRL | Qt::Key_R, "retry", [this] { emit retry_requested(selected()); });
  add(tr("Cancel"), Qt::CTRL | Qt::Key_Period, "stop", [this] { emit cancel_requested(selected()); });
  add(tr("Remove"), Qt::Key_Delete, "remove", [this] { emit remove_requested(selected()); });
  const auto enable = [this] {
    for (QAction* const action : list_->actions())
      action->setEnabled(list_->selectionModel()->hasSelection());
  };
  connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
  connect(table_, &QueueTable::modelReset, this, enable);

  QPushButton* const clear = make_button(tr("Clear finished"));
  connect(clear, &QPushButton::clicked, this, &QueueView::clear_requested);
  bar->addSpacing(14);
  bar->addWidget(clear);
  QWidget* const panel = make_panel("bar-above", bar);
  panel->setFixedHeight(52);
  return panel;
}

QueueView::Ids QueueView::selected() const {
  Ids ids;
  for (const QItemSelectionRange& range : list_->selectionModel()->selection())
    ids.insert(table_->ids().begin() + range.top(), table_->ids().begin() + range.bottom() + 1);
  return ids;
}

void QueueView::move_selected_before(int row) {
  const Ids chosen = selected();
  const std::vector<std::uint64_t>& ids = table_->ids();
  const auto is_chosen = [&chosen](std::uint64_t id) { return chosen.contains(id); };
  const auto first = std::ranges::find_if(ids, is_chosen) - ids.begin();
  const auto target = ids.begin() + std::min(row, table_->rowCount({}));
  const auto staying_above = std::count_if(ids.begin(), target, std::not_fn(is_chosen));
  emit move_requested(chosen, static_cast<int>(staying_above - first));
}

void QueueView::set_reminder(const QString& text) {
  reminder_->setText(text);
}

void QueueView::set_rows(std::vector<std::uint64_t> ids, RowAt row_at) {
  const Ids chosen = selected();
  const int scrolled = list_->verticalScrollBar()->value();
  list_->viewport()->update();
  if (table_->set_rows(std::move(ids), std::move(row_at))) return;
  QItemSelection again;
  for (int first = 0, count = table_->rowCount({}); first < count; ++first) {
    int last = first;
    while (last < count && chosen.contains(table_->ids()[last])) ++last;
    if (last > first) again.select(table_->index(first, 0), table_->index(last - 1, QueueTable::time_left));
    first = last;
  }
  list_->doItemsLayout();
  list_->verticalScrollBar()->setValue(scrolled);
  if (again.isEmpty()) return;
  list_->selectionModel()->setCurrentIndex(again.first().topLeft(), QItemSelectionModel::NoUpdate);
  list_->selectionModel()->select(again, QItemSelectionModel::Select);
}

void QueueView::set_state(const QString& summary, bool running, bool can_start, bool scanning) {
  running_ = running;
  summary_->setText(summary);
  pages_->setCurrentIndex(table_->ids().empty() && !scanning ? 0 : 1);
  start_->setText(running ? tr("Pause") : tr("Start"));
  start_->setAccessibleName(running ? tr("Pause the queue") : tr("Start the queue"));
  start_->setEnabled(running || can_start);
}

}  // namespace unbraid
