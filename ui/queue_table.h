#pragma once

#include <QAbstractTableModel>
#include <QCoreApplication>
#include <QStyledItemDelegate>

#include "ui/queue_view.h"

namespace unbraid {

/// The queue's rows as Qt's item views and screen readers take them.
class QueueTable final : public QAbstractTableModel {
  Q_DECLARE_TR_FUNCTIONS(QueueTable)

 public:
  enum Column { file, state, own_settings, time_left };

  using QAbstractTableModel::QAbstractTableModel;

  const std::vector<std::uint64_t>& ids() const { return ids_; }
  QueueRow row_at(int row) const { return row_at_(row); }
  /// False if rows were moved or removed, which resets the views.
  bool set_rows(std::vector<std::uint64_t> ids, QueueView::RowAt row_at);

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& /*parent*/) const override { return time_left + 1; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

  Qt::ItemFlags flags(const QModelIndex& index) const override;
  Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
  bool dropMimeData(const QMimeData* data, Qt::DropAction action, int row, int column,
                    const QModelIndex& parent) override;

  /// The selected rows have been dragged to before that one.
  std::function<void(int row)> on_drop;

 private:
  std::vector<std::uint64_t> ids_;
  QueueView::RowAt row_at_;
};

/// Draws a QueueTable's cells, two lines to each.
class QueueRowPainter final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return {80, 50};
  }
  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace unbraid
