#pragma once

#include <QWidget>

#include "ui/singer_menu.h"

class QPushButton;

namespace unbraid {

/// Who sings when, along the timeline. A click selects a turn in the vocals.
class SingerLane final : public QWidget {
  Q_OBJECT

 public:
  SingerLane(Timeline& timeline, SingerMenu& menu);

 signals:
  void focused();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  std::optional<Turn> turn_at(Frame frame) const;
  void select(const Turn& turn);
  void draw_turn(QPainter& painter, const Turn& turn) const;

  Timeline& timeline_;
  SingerMenu& menu_;
};

/// The controls beside that lane: a button to find the singers, and then a switch for each.
class SingerHeader final : public QWidget {
  Q_OBJECT

 public:
  explicit SingerHeader(SingerMenu& menu);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void show_singers();

  SingerMenu& menu_;
  QPushButton* find_;
  QList<QPushButton*> switches_;
};

}  // namespace unbraid
