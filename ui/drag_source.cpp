#include "ui/drag_source.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPushButton>

namespace unbraid {
namespace {

class DragWatcher final : public QObject {
 public:
  DragWatcher(QPushButton* button, std::function<void(bool)> start)
      : QObject(button), button_(button), start_(std::move(start)) {}

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseMove) return false;
    const QPointF position = static_cast<QMouseEvent*>(event)->position();
    if (event->type() == QEvent::MouseButtonPress) {
      pressed_at_ = position;
      dragging_ = false;
    } else if (button_->isDown() &&
               (position - pressed_at_).manhattanLength() >= QApplication::startDragDistance()) {
      button_->setDown(false);  // so that letting go is no click
      dragging_ = true;
      start_(true);
    }
    return dragging_;
  }

 private:
  QPushButton* button_;
  std::function<void(bool)> start_;
  QPointF pressed_at_;
  bool dragging_ = false;
};

}  // namespace

void make_drag_source(QPushButton* button, const std::function<void(bool held)>& start) {
  button->setCursor(Qt::OpenHandCursor);
  button->installEventFilter(new DragWatcher(button, start));
  QObject::connect(button, &QPushButton::clicked, button, [start] { start(false); });
}

}  // namespace unbraid
