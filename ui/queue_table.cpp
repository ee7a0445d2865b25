#include "ui/queue_table.h"

#include <QPainter>

#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {

bool QueueTable::set_rows(std::vector<std::uint64_t> ids, QueueView::RowAt row_at) {
  const auto before = static_cast<int>(ids_.size());
  const auto after = static_cast<int>(ids.size());
  const bool kept = after >= before && std::equal(ids_.begin(), ids_.end(), ids.begin());
  if (!kept) beginResetModel();
  if (kept && after > before) beginInsertRows({}, before, after - 1);
  ids_ = std::move(ids);
  row_at_ = std::move(row_at);
  if (!kept) endResetModel();
  if (kept && after > before) endInsertRows();
  return kept;
}

int QueueTable::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(ids_.size());
}

QVariant QueueTable::data(const QModelIndex& index, int role) const {
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
  const QueueRow entry = row_at(index.row());
  if (index.column() == time_left) return entry.time_left;
  if (index.column() == own_settings) return (entry.own_key + ' ' + entry.own_mix).trimmed();
  if (index.column() == file)
    return role == Qt::DisplayRole ? entry.name : plain_tooltip(entry.folder + '/' + entry.name);
  const QString text = entry.detail.isEmpty() ? entry.state : entry.state + ": " + entry.detail;
  return role == Qt::DisplayRole ? text : plain_tooltip(text);
}

QVariant QueueTable::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  if (role != Qt::DisplayRole) return {};
  return QStringList{tr("FILE"), tr("STATE"), tr("KEY AND MIX"), tr("TIME LEFT")}.value(section);
}

Qt::ItemFlags QueueTable::flags(const QModelIndex& index) const {
  return QAbstractTableModel::flags(index) |
         (index.isValid() ? Qt::ItemIsDragEnabled : Qt::ItemIsDropEnabled);
}

bool QueueTable::dropMimeData(const QMimeData* /*data*/, Qt::DropAction /*action*/, int row, int /*column*/,
                              const QModelIndex& /*parent*/) {
  on_drop(row < 0 ? rowCount({}) : row);
  return false;  // or the view would go on to remove the rows
}

void QueueRowPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const {
  using Look = QueueRow::Look;
  const QueueRow entry = static_cast<const QueueTable*>(index.model())->row_at(index.row());
  const QRect cell = option.rect;
  painter->save();
  painter->fillRect(
      cell, blend(theme().window, theme().accent, option.state.testFlag(QStyle::State_Selected) ? 0.16 : 0));
  painter->fillRect(cell.left(), cell.bottom(), cell.width(), 1, theme().border);
  const QRect inner = cell.adjusted(16, 7, -12, -8);
  const QRect upper = inner.adjusted(0, 0, 0, -inner.height() / 2);
  const QRect lower = inner.adjusted(0, inner.height() / 2, 0, 0);
  const auto write = [&](const QRect& where, const QString& text, const QColor& colour, int pixels,
                         Qt::TextElideMode cut) {
    QFont font = option.font;
    font.setPixelSize(pixels);
    painter->setFont(font);
    painter->setPen(colour);
    painter->drawText(where, Qt::AlignVCenter | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(text, cut, where.width()));
  };
  if (index.column() == QueueTable::file) {
    write(upper, entry.name, theme().text, 13, Qt::ElideMiddle);
    write(lower, entry.folder, theme().text_dim, 11, Qt::ElideLeft);
  } else if (index.column() == QueueTable::time_left) {
    write(inner, entry.time_left, theme().text_dim, 13, Qt::ElideRight);
  } else if (index.column() == QueueTable::own_settings) {
    const bool both = !entry.own_key.isEmpty() && !entry.own_mix.isEmpty();
    write(both ? upper : inner, entry.own_key, theme().text, 13, Qt::ElideRight);
    write(both ? lower : inner, entry.own_mix, theme().text, both ? 11 : 13, Qt::ElideRight);
  } else if (entry.look == Look::running) {
    write(upper, entry.state, theme().text, 13, Qt::ElideRight);
    const QRectF groove(lower.left(), lower.center().y() - 2, lower.width(), 5);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    for (const auto& [colour, share] :
         {std::pair{theme().control_hover, 1.0}, {theme().accent, entry.progress}}) {
      painter->setBrush(colour);
      painter->drawRoundedRect(QRectF(groove.topLeft(), QSizeF(groove.width() * share, groove.height())), 2.5,
                               2.5);
    }
  } else {
    const bool ended = entry.look == Look::done || entry.look == Look::failed;
    const ThemeColour colour = !ended                     ? &Theme::text_dim
                               : entry.look == Look::done ? &Theme::success
                                                          : &Theme::error;
    const QRect line = entry.detail.isEmpty() ? inner : upper;
    if (ended)
      symbol(entry.look == Look::done ? "done" : "warning", colour)
          .paint(painter, line.left(), line.center().y() - 7, 16, 16);
    write(line.adjusted(ended ? 22 : 0, 0, 0, 0), entry.state, theme().*colour, 13, Qt::ElideRight);
    write(lower, entry.detail, theme().text_dim, 11, Qt::ElideRight);
  }
  painter->restore();
}

}  // namespace unbraid
