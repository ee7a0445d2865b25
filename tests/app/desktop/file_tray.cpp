// Stands in for a file manager. Dragging from it offers the paths on its standard input, one a line, and it
// prints the paths that are dropped on it.

#include <QApplication>
#include <QDrag>
#include <QDropEvent>
#include <QMimeData>
#include <QWidget>
#include <iostream>

namespace {

class FileTray final : public QWidget {
 public:
  FileTray() {
    for (std::string line; std::getline(std::cin, line);)
      urls_ << QUrl::fromLocalFile(QString::fromStdString(line));
    setAcceptDrops(true);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override { std::cout << "shown\n" << std::flush; }

  void mousePressEvent(QMouseEvent* /*event*/) override {
    auto* const files = new QMimeData;
    files->setUrls(urls_);
    auto* const drag = new QDrag(this);
    drag->setMimeData(files);
    std::cout << "dragging\n" << std::flush;
    connect(drag, &QDrag::actionChanged, this, [](Qt::DropAction action) {
      if (action != Qt::IgnoreAction) std::cout << "accepted\n" << std::flush;
    });
    drag->exec(Qt::CopyAction);
  }

  void dragEnterEvent(QDragEnterEvent* event) override {
    if (event->source() == nullptr) event->acceptProposedAction();
  }

  void dropEvent(QDropEvent* event) override {
    for (const QUrl& url : event->mimeData()->urls())
      std::cout << "dropped " << url.toLocalFile().toStdString() << '\n' << std::flush;
  }

 private:
  QList<QUrl> urls_;
};

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  FileTray tray;
  tray.setWindowFlag(Qt::X11BypassWindowManagerHint);
  tray.setGeometry(0, 0, 60, 60);
  tray.show();
  return QApplication::exec();
}
