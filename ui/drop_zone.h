#pragma once

#include <QWidget>

namespace unbraid {

/// A dashed card that invites a drop. The window takes the drop itself, wherever it lands.
class DropZone final : public QWidget {
  Q_OBJECT

 public:
  DropZone(const QString& title, const QString& explanation, QLayout* buttons);

  /// Whether files are being dragged over the window.
  void set_lit(bool lit);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void draw_strands(QPainter& painter) const;

  bool lit_ = false;
};

}  // namespace unbraid
