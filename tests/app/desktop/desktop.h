#pragma once

#include <gtest/gtest.h>

#include <QApplication>
#include <functional>
#include <list>
#include <optional>

#include "app/desktop/window/main_window.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace unbraid::test {

/// The real window in an X server of its own, with no sound card, worked by real pointer and key events.
/// The window has the main thread, and a script runs beside it, as a user would; controls are found by their
/// accessible names. A step that cannot be done throws, which ends the script and fails the test.
class Desktop : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Opens a new window, runs `script`, and destroys the window as a crash would: without closing it.
  void run(const std::function<void()>& script);

  // For a script.

  /// Runs `work` on the window's thread.
  template <class Work>
  auto in_window(const Work& work) {
    decltype(work()) result{};
    QMetaObject::invokeMethod(qApp, [&] { result = work(); }, Qt::BlockingQueuedConnection);
    return result;
  }

  /// `condition` is asked on the window's thread.
  void wait_for(const std::string& what, const std::function<bool()>& condition);
  /// Until a label that holds `text` is shown.
  void wait_for_text(const QString& text);
  void wait_for_dialog(const QString& title);
  void wait_for_main_window();

  /// Where a control is on the screen, once it is shown and enabled. `x` and `y` are shares of its size.
  QPoint point_in(const QString& name, double x = 0.5, double y = 0.5);
  void click(const QString& name);
  void click_at(QPoint point);
  /// Leaves the button down.
  void press_and_move(QPoint from, QPoint to);
  void release();
  /// As xdotool names them, such as "ctrl+z".
  void keys(const std::string& names);
  /// Types `text` and presses Enter.
  void enter(const std::string& text);
  /// From another program.
  void drop(const std::vector<std::filesystem::path>& paths);
  /// Drags from a control to another program, and returns the file that it was given.
  std::filesystem::path drag_out_from(QPoint from);

  /// From the menu that is open. What follows a tab in an entry is not compared.
  void choose_from_menu(const QString& text);
  /// Until the open song's stems are all final, and that model's.
  void wait_for_model(const std::string& name);
  /// "<file>: <state>" for each row.
  std::vector<std::string> queue_rows();

  /// A tiny SCNet with random weights.
  static void install_network(const std::string& name, std::vector<std::string> stems);

  /// On the window's thread. Null if none is shown.
  static QWidget* find(const QString& name);

  TemporaryFolder folder;
  int scale = 1;
  std::optional<Services> services;
  std::optional<MainWindow> window;

 private:
  void pointer(const std::string& commands) const;
  void hover_until(const std::function<bool()>& accepted);

  std::list<ScopedVariable> variables_;
  std::optional<Process> server_;
  std::optional<Process> window_manager_;
  std::optional<QApplication> application_;
};

}  // namespace unbraid::test
