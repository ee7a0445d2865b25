#pragma once

#include <QWidget>

class QAction;
class QLabel;

namespace unbraid {

/// Over the transport while a set list plays: where it stands, and what comes next.
class SetBar final : public QWidget {
  Q_OBJECT

 public:
  SetBar(QAction* previous, QAction* next, QAction* leave);

  void show_place(const QString& place, const QString& coming);

 private:
  QLabel* place_;
  QLabel* coming_;
};

}  // namespace unbraid
