#include <QApplication>
#include <iostream>

#include "app/desktop/window/main_window.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/console.h"
#include "dsp/os/user_folders.h"

namespace {

constexpr std::string_view kUsage =
    "Usage: unbraid-gui [FILE | FOLDER]...\n\n"
    "Opens one song or .unbraid project in the editor. Several files, or a folder, go to the batch.\n";

int run(int argc, char** argv) {
  using namespace unbraid;
  // Before Qt, which would abort without a display.
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h" || first == "--version") {
    std::cout << (first == "--version" ? concat("unbraid-gui ", version(), "\n") : std::string(kUsage));
    return 0;
  }
  if (!has_display() && !environment("QT_QPA_PLATFORM")) {
    std::cerr << "unbraid-gui: there is no display. The command line, unbraid, needs none.\n";
    return 1;
  }
  const QApplication application(argc, argv);  // takes out the arguments that are Qt's
  Services services;
  prepare_application(services.preferences);
  MainWindow window(services);
  window.show();
  std::vector<std::string> paths = program_arguments(argc, argv);
  if (!paths.empty() && paths.front() == "--") paths.erase(paths.begin());
  QTimer::singleShot(0, &window, [&] { window.take({paths.begin(), paths.end()}); });
  return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "unbraid-gui: " << unbraid::printable(error.what()) << '\n';
    return 1;
  }
}
