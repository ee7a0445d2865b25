#pragma once

#include <QMainWindow>

#include "app/desktop/window/batch_controller.h"
#include "app/desktop/window/device_controller.h"
#include "app/desktop/window/documents.h"
#include "app/desktop/window/editor_controller.h"
#include "app/desktop/window/exporter.h"
#include "app/desktop/window/models_controller.h"
#include "app/desktop/window/singer_controller.h"
#include "app/desktop/window/split_controller.h"
#include "ui/header_bar.h"

class QStackedWidget;

namespace unbraid {

class LibraryController;
class OpeningView;
struct Practice;
class WelcomeView;

/// Names the application, and gives it its icon, font, theme and language. Call it before making a window.
void prepare_application(const Preferences& preferences);

/// Owns the pages and their controllers, and joins them to the menus and to each other.
class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(Services& services);
  ~MainWindow() override;

  /// As if they were dropped: one song or a project goes to the editor, a model is installed, lyrics go to
  /// the open song, and anything else goes to the batch. On the Library page songs go just there, and
  /// `to_set` into its set list too.
  void take(std::vector<std::filesystem::path> paths, bool to_set = false);

  Session& session() { return session_; }
  Transport& transport() { return transport_; }
  Practice& practice() { return *practice_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dragLeaveEvent(QDragLeaveEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void make_menus();
  void make_file_menu();
  void fill_model_menu();
  void connect_documents();
  void connect_models();
  void connect_library();
  void show_page(Page page);
  void show_document_state();
  const CatalogueEntry* model_to_offer() const;
  void show_models();
  void show_preferences();
  void light_drop_zones(bool lit);

  Services& services_;
  Page page_ = Page::editor;
  bool opening_ = false;

  // Qt owns these, and they outlive the controllers.
  QAction* export_;
  QAction* undo_ = nullptr;
  QAction* redo_ = nullptr;
  QAction* choose_track_ = nullptr;
  QList<QAction*> song_actions_;
  QMenu* recent_menu_ = nullptr;
  HeaderBar* header_;
  NoticeArea* notices_;
  QStackedWidget* pages_;
  WelcomeView* welcome_;
  OpeningView* opening_view_;
  EditorView* editor_;
  ModelsView* models_view_;
  QStringList shown_recent_;

  Session session_;
  Transport transport_;
  EditorController editor_controller_;
  SongMemory memory_;
  Documents documents_;
  Exporter exporter_;
  SingerController singers_;
  BatchController batch_;
  DeviceController devices_;
  ModelsController models_;
  SplitController splits_;
  std::unique_ptr<LibraryController> library_;
  std::unique_ptr<Practice> practice_;
};

}  // namespace unbraid
