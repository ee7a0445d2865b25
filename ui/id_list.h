#pragma once

#include <QTreeView>
#include <functional>
#include <optional>
#include <vector>

#include "ui/theme.h"

namespace unbraid {

class IdTable;

/// A table whose rows are known by ids, and are fetched only as they are drawn. Its selection stays with the
/// ids when they are sorted or filtered. Rows can be dragged to a list that accepts drops.
class IdList final : public QTreeView {
  Q_OBJECT

 public:
  using Id = std::int64_t;
  using Ids = std::vector<Id>;

  struct Cells {
    QStringList headers;
    int height = 0;
    std::function<QString(Id id, int column)> text;  // for screen readers
    std::function<QString(Id id)> tooltip;
    std::function<void(QPainter& painter, QRect cell, Id id, int column)> paint;
  };

  IdList(const QString& name, Cells cells);

  const Ids& ids() const;
  void set_ids(Ids ids);
  /// From the top down.
  Ids selected() const;
  void select(const Ids& chosen);
  /// What it says while it has no rows.
  void set_placeholder(const QString& text);

  /// For the list's menu. It is enabled while rows are selected, and its keys work while the list has the
  /// focus.
  QAction* add_command(const QString& text, const QList<QKeySequence>& keys,
                       const char* symbol_name = nullptr);

 signals:
  void opened(std::int64_t id);
  void selection_changed();
  /// Rows of this list, if `own`, or of another. With no `before`, they go at the end.
  void dropped(const std::vector<std::int64_t>& ids, bool own, std::optional<std::int64_t> before);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  IdTable* table_;
  QString placeholder_;
};

/// One line of a cell, cut to fit.
void draw_cell_text(QPainter& painter, const QRect& where, const QString& text, ThemeColour colour,
                    int pixels = 13, Qt::Alignment alignment = Qt::AlignLeft);

}  // namespace unbraid
