#include "ui/id_list.h"

#include <QDropEvent>
#include <QHeaderView>
#include <QMimeData>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <unordered_set>

#include "ui/editor_actions.h"
#include "ui/text_format.h"

namespace unbraid {

class IdTable final : public QAbstractTableModel {
 public:
  IdTable(IdList::Cells its_cells, QTreeView& list)
      : QAbstractTableModel(&list), cells(std::move(its_cells)), list_(list) {}

  void reset_to(IdList::Ids next) {
    beginResetModel();
    ids = std::move(next);
    endResetModel();
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(ids.size());
  }
  int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(cells.headers.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (role == Qt::DisplayRole) return cells.text(ids[index.row()], index.column());
    if (role == Qt::ToolTipRole) return plain_tooltip(cells.tooltip(ids[index.row()]));
    return {};
  }

  QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override {
    if (role != Qt::DisplayRole) return {};
    const QHeaderView& header = *list_.header();
    if (!header.sectionsClickable() || header.sortIndicatorSection() != section)
      return cells.headers.value(section);
    return cells.headers.value(section) + (header.sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓");
  }

  /// A drop lands between rows, and never on one.
  Qt::ItemFlags flags(const QModelIndex& index) const override {
    return index.isValid() ? QAbstractTableModel::flags(index) | Qt::ItemIsDragEnabled
                           : Qt::ItemIsDropEnabled;
  }

  QStringList mimeTypes() const override { return {"application/x-unbraid-rows"}; }

  /// It holds nothing, since the rows are the selection of the list that the drag comes from.
  QMimeData* mimeData(const QModelIndexList& /*indexes*/) const override {
    auto* const token = new QMimeData;
    token->setData(mimeTypes().front(), {});
    return token;
  }

  const IdList::Cells cells;
  IdList::Ids ids;

 private:
  const QTreeView& list_;
};

namespace {

class IdCellPainter final : public QStyledItemDelegate {
 public:
  explicit IdCellPainter(IdTable* table) : QStyledItemDelegate(table), table_(table) {}

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {60, table_->cells.height};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QRect cell = option.rect;
    const double tint = option.state.testFlag(QStyle::State_Selected) ? 0.16 : 0;
    painter->save();
    painter->setFont(option.font);
    painter->fillRect(cell, blend(theme().window, theme().accent, tint));
    painter->fillRect(cell.left(), cell.bottom(), cell.width(), 1, theme().border);
    table_->cells.paint(*painter, cell.adjusted(16, 0, -8, -1), table_->ids[index.row()], index.column());
    painter->restore();
  }

 private:
  const IdTable* table_;
};

}  // namespace

IdList::IdList(const QString& name, Cells cells) : table_(new IdTable(std::move(cells), *this)) {
  setAccessibleName(name);
  setModel(table_);
  setItemDelegate(new IdCellPainter(table_));
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setSelectionMode(ExtendedSelection);
  setVerticalScrollMode(ScrollPerPixel);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  setDragEnabled(true);
  header()->setSectionsMovable(false);
  connect(this, &QTreeView::doubleClicked, this,
          [this](const QModelIndex& index) { emit opened(ids()[index.row()]); });
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &IdList::selection_changed);
}

const IdList::Ids& IdList::ids() const {
  return table_->ids;
}

void IdList::set_ids(Ids ids) {
  viewport()->update();
  if (ids == table_->ids) return;
  const Ids chosen = selected();
  const int scrolled = verticalScrollBar()->value();
  {
    const QSignalBlocker quiet(this);
    table_->reset_to(std::move(ids));
    doItemsLayout();
    select(chosen);
  }
  verticalScrollBar()->setValue(scrolled);
  emit selection_changed();
}

IdList::Ids IdList::selected() const {
  QItemSelection ranges = selectionModel()->selection();
  std::ranges::sort(ranges, {}, &QItemSelectionRange::top);
  Ids chosen;
  for (const QItemSelectionRange& range : ranges)
    chosen.insert(chosen.end(), ids().begin() + range.top(), ids().begin() + range.bottom() + 1);
  return chosen;
}

void IdList::select(const Ids& chosen) {
  const std::unordered_set<Id> wanted(chosen.begin(), chosen.end());
  const int count = table_->rowCount({});
  QItemSelection ranges;
  for (int first = 0; first < count; ++first) {
    int end = first;
    while (end < count && wanted.contains(ids()[end])) ++end;
    if (end > first) ranges.select(table_->index(first, 0), table_->index(end - 1, header()->count() - 1));
    first = end;
  }
  if (!ranges.isEmpty())
    selectionModel()->setCurrentIndex(ranges.first().topLeft(), QItemSelectionModel::NoUpdate);
  selectionModel()->select(ranges, QItemSelectionModel::ClearAndSelect);
}

void IdList::set_placeholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

QAction* IdList::add_command(const QString& text, const QList<QKeySequence>& keys, const char* symbol_name) {
  QAction* const action = make_action(this, text, keys, symbol_name);
  action->setShortcutContext(Qt::WidgetShortcut);
  action->setEnabled(false);
  connect(this, &IdList::selection_changed, action,
          [this, action] { action->setEnabled(selectionModel()->hasSelection()); });
  addAction(action);
  return action;
}

void IdList::keyPressEvent(QKeyEvent* event) {
  const bool is_enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (is_enter && selectionModel()->hasSelection()) return emit opened(selected().front());
  QTreeView::keyPressEvent(event);
}

void IdList::dropEvent(QDropEvent* event) {
  stopAutoScroll();
  setState(NoState);
  viewport()->update();
  const auto* const source = qobject_cast<IdList*>(event->source());
  if (source == nullptr) return event->ignore();
  const QPoint at = event->position().toPoint();
  const QModelIndex under = indexAt(at);
  std::size_t row = ids().size();
  if (under.isValid()) row = under.row() + (at.y() < visualRect(under).center().y() ? 0 : 1);
  event->accept();
  emit dropped(source->selected(), source == this,
               row < ids().size() ? std::optional(ids()[row]) : std::nullopt);
}

void IdList::paintEvent(QPaintEvent* event) {
  QTreeView::paintEvent(event);
  if (!ids().empty()) return;
  QPainter painter(viewport());
  painter.setPen(theme().text_dim);
  painter.drawText(viewport()->rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                   placeholder_);
}

void draw_cell_text(QPainter& painter, const QRect& where, const QString& text, ThemeColour colour,
                    int pixels, Qt::Alignment alignment) {
  QFont font = painter.font();
  font.setPixelSize(pixels);
  painter.setFont(font);
  painter.setPen(theme().*colour);
  painter.drawText(where, static_cast<int>(alignment) | Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, where.width()));
}

}  // namespace unbraid
