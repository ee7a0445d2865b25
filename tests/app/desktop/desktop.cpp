#include "tests/app/desktop/desktop.h"

#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTreeView>
#include <csignal>

#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/child_process.h"
#include "model/weights/model_file.h"
#include "tests/support/scnet_tensors.h"
#include "ui/notice_area.h"
#include "ui/queue_view.h"

namespace unbraid::test {
namespace {

const QPoint kTray(30, 30);

void wait_for_output(const Process& process, const std::string& text) {
  if (!eventually([&] { return process.out().find(text) != std::string::npos; }))
    throw Error("the tray never printed " + text);
}

/// As a user would, if one floats over that point of `widget`.
bool dismiss_notice_over(const QWidget& widget, QPoint point) {
  const auto* const notices = widget.window()->findChild<NoticeArea*>();
  if (notices == nullptr || notices->isAncestorOf(&widget)) return false;
  for (const QWidget* const bar : notices->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    if (!bar->isVisible() || !bar->rect().contains(bar->mapFromGlobal(point))) continue;
    for (QPushButton* const button : bar->findChildren<QPushButton*>()) {
      if (button->accessibleName() == "Dismiss") button->click();
    }
    return true;
  }
  return false;
}

}  // namespace

void Desktop::SetUp() {
  for (const char* const needed : {"Xvfb", "openbox", "xdotool"}) {
    if (!find_program(needed)) GTEST_SKIP() << "needs " << needed;
  }
  server_.emplace(words_of(
      concat("Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 ", 1500 * scale, "x", 860 * scale, "x24")));
  ASSERT_TRUE(eventually([&] { return server_->out().ends_with('\n'); }));
  write_file_atomically(folder / "alsa.conf", "");
  const std::vector<std::pair<std::string, std::string>> values{
      {"DISPLAY", ":" + lines_of(server_->out()).front()},
      {"QT_QPA_PLATFORM", "xcb"},
      {"QT_SCALE_FACTOR", concat(scale)},
      {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
      {"ALSA_CONFIG_PATH", folder / "alsa.conf"},
      {"HOME", folder.path()},
      {"XDG_RUNTIME_DIR", folder.path()},
      {"XDG_CONFIG_HOME", folder / "config"},
      {"XDG_CACHE_HOME", folder / "cache"},
      {"XDG_DATA_HOME", folder / "data"},
      {"LC_ALL", "C.UTF-8"}};
  for (const auto& [name, value] : values) variables_.emplace_back(name, value);
  window_manager_.emplace(std::vector<std::string>{"openbox", "--sm-disable", "--startup", "echo ready"});
  ASSERT_TRUE(eventually([&] { return !window_manager_->out().empty(); }));

  static int count = 1;
  static std::array<char, 8> name{"unbraid"};
  static std::array<char*, 2> arguments{name.data()};
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QApplication::setDesktopSettingsAware(false);
  application_.emplace(count, arguments.data());
}

void Desktop::TearDown() {
  application_.reset();
  window_manager_.reset();
  if (!server_) return;
  server_->signal(SIGTERM);  // so that it removes its socket
  server_->wait();
}

void Desktop::run(const std::function<void()>& script) {
  services.emplace();
  prepare_application(services->preferences);
  window.emplace(*services);
  window->move(100, 60);
  window->show();
  const std::jthread user([&] {
    try {
      wait_for_main_window();
      script();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    QMetaObject::invokeMethod(qApp, [] { QApplication::exit(); }, Qt::QueuedConnection);
  });
  QApplication::exec();
  window.reset();
  services.reset();
}

QWidget* Desktop::find(const QString& name) {
  for (QWidget* const widget : QApplication::allWidgets()) {
    if (widget->accessibleName() == name && widget->isVisible() && widget->isEnabled()) return widget;
  }
  return nullptr;
}

void Desktop::wait_for(const std::string& what, const std::function<bool()>& condition) {
  if (!eventually([&] { return in_window(condition); })) throw Error("waited in vain for " + what);
}

void Desktop::wait_for_text(const QString& text) {
  wait_for(text.toStdString(), [&] {
    return std::ranges::any_of(QApplication::allWidgets(), [&](const QWidget* widget) {
      const auto* const label = qobject_cast<const QLabel*>(widget);
      return label != nullptr && label->isVisible() && label->text().contains(text);
    });
  });
}

void Desktop::wait_for_dialog(const QString& title) {
  wait_for(title.toStdString(), [&] {
    const auto* const dialog = qobject_cast<QDialog*>(QApplication::activeWindow());
    return dialog != nullptr && dialog->windowTitle() == title;
  });
}

void Desktop::wait_for_main_window() {
  wait_for("the window",
           [this] { return window->isActiveWindow() && QApplication::activeModalWidget() == nullptr; });
}

QPoint Desktop::point_in(const QString& name, double x, double y) {
  QPoint point;
  wait_for(name.toStdString(), [&] {
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    const QWidget* const widget = find(name);
    // Until it is active, the window manager may not have placed a dialog.
    if (widget == nullptr || QApplication::activeWindow() != widget->window()) return false;
    point = widget->mapToGlobal(QPoint(qRound(widget->width() * x), qRound(widget->height() * y)));
    return !dismiss_notice_over(*widget, point);
  });
  return point;
}

void Desktop::pointer(const std::string& commands) const {
  output_of(words_of("xdotool " + commands));
}

void Desktop::click_at(QPoint point) {
  pointer(concat("mousemove ", point.x() * scale, " ", point.y() * scale, " click 1"));
}

void Desktop::click(const QString& name) {
  click_at(point_in(name));
}

void Desktop::press_and_move(QPoint from, QPoint to) {
  constexpr int kSteps = 6;
  std::string commands = concat("mousemove ", from.x() * scale, " ", from.y() * scale, " mousedown 1");
  for (int step = 1; step <= kSteps; ++step) {
    const QPoint at = (from + (to - from) * step / kSteps) * scale;
    commands += concat(" sleep 0.01 mousemove ", at.x(), " ", at.y());
  }
  pointer(commands);
}

void Desktop::release() {
  pointer("mouseup 1");
}

void Desktop::keys(const std::string& names) {
  pointer("key " + names);
}

void Desktop::enter(const std::string& text) {
  output_of({"xdotool", "type", "--delay", "2", "--", text});
  keys("Return");
}

void Desktop::choose_from_menu(const QString& text) {
  QPoint point;
  wait_for(text.toStdString(), [&] {
    const auto* const menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (QAction* const action : menu != nullptr ? menu->actions() : QList<QAction*>()) {
      if (action->text().section('\t', 0, 0) == text)
        point = menu->mapToGlobal(menu->actionGeometry(action).center());
    }
    return !point.isNull();
  });
  click_at(point);
}

void Desktop::wait_for_model(const std::string& name) {
  wait_for(name, [&] {
    const std::shared_ptr<Track>& track = window->session().track();
    return track && track->model().name == name && track->progress() == 1;
  });
}

std::vector<std::string> Desktop::queue_rows() {
  return in_window([this] {
    std::vector<std::string> rows;
    const QAbstractItemModel& table = *window->findChild<QueueView*>()->findChild<QTreeView*>()->model();
    for (int index = 0; index < table.rowCount(); ++index)
      rows.push_back(
          (table.index(index, 0).data().toString() + ": " + table.index(index, 1).data().toString())
              .toStdString());
    return rows;
  });
}

void Desktop::install_network(const std::string& name, std::vector<std::string> stems) {
  const scnet::Config config{.stems = std::move(stems),
                             .chunk_frames = 50'000,
                             .fft_size = 256,
                             .hop = 128,
                             .dims = {4, 8},
                             .band_depths = {1, 1, 1},
                             .dual_path_layers = 0};
  ModelStore().install(name, {std::string(scnet::kArchitecture), config.to_json(), random_scnet(config)});
}

void Desktop::hover_until(const std::function<bool()>& accepted) {
  // The two programs answer each other only as the pointer moves.
  int step = 2;
  const auto move_and_ask = [&] {
    pointer(concat("mousemove_relative -- ", step = -step, " 0 sleep 0.02"));
    return accepted();
  };
  if (!eventually(move_and_ask)) throw Error("the drag was never accepted");
}

void Desktop::drop(const std::vector<std::filesystem::path>& paths) {
  struct Watcher : QObject {
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
      dropped = dropped || event->type() == QEvent::Drop;
      return false;
    }
    std::atomic<bool> dropped = false;
  };
  Watcher* const watcher = in_window([this] {
    auto* const made = new Watcher;
    made->setParent(&*window);
    window->installEventFilter(made);
    return made;
  });
  std::string list;
  for (const std::filesystem::path& path : paths) list += path.string() + '\n';
  const Process tray({program("file_tray")}, ".", list);
  wait_for_output(tray, "shown");
  const QPoint target = in_window([this] { return window->geometry().center(); });
  press_and_move(kTray, kTray);
  wait_for_output(tray, "dragging");
  pointer(concat("mousemove ", target.x() * scale, " ", target.y() * scale));
  hover_until([&] { return tray.out().find("accepted") != std::string::npos; });
  release();
  wait_for("the drop", [watcher] { return watcher->dropped.load(); });
}

std::filesystem::path Desktop::drag_out_from(QPoint from) {
  const Process tray({program("file_tray")});
  wait_for_output(tray, "shown");
  press_and_move(from, kTray);
  hover_until([this] {
    return in_window([] {
      return QApplication::overrideCursor() != nullptr &&
             QApplication::overrideCursor()->shape() == Qt::DragCopyCursor;
    });
  });
  release();
  wait_for_output(tray, "dropped ");
  for (const std::string& line : lines_of(tray.out())) {
    if (line.starts_with("dropped ")) return line.substr(line.find(' ') + 1);
  }
  return {};
}

}  // namespace unbraid::test
