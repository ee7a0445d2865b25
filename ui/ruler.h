#pragma once

#include <QWidget>

#include "ui/timeline.h"

namespace unbraid {

/// The bars or the time along the lanes, and the loop. A click seeks; a drag draws a loop, or moves it or one
/// of its ends.
class Ruler final : public QWidget {
  Q_OBJECT

 public:
  explicit Ruler(Timeline& timeline);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  struct Grab {
    double x = 0;
    std::optional<Frame> fixed_end;  // none: the whole loop moves
    FrameRange before;
    bool on_loop = false;
    bool moved = false;
  };

  Grab grab_at(double x) const;
  FrameRange moved(FrameRange loop, Frame shift) const;
  void draw_loop(QPainter& painter) const;
  void draw_bars(QPainter& painter, const std::vector<GridLine>& lines) const;
  void draw_ticks(QPainter& painter) const;

  Timeline& timeline_;
  std::optional<Grab> grab_;
};

}  // namespace unbraid
