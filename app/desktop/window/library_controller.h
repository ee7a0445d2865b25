#pragma once

#include <QCache>

#include "app/desktop/window/set_controller.h"
#include "ui/song_browser.h"

namespace unbraid {

/// Owns the Library page and what works behind it, and keeps them up with the library, whoever changes that.
class LibraryController final : public QObject {
  Q_OBJECT

 public:
  /// What becomes of songs that are added.
  enum class Arrival {
    quietly,  // on their way to the batch, which reports on them
    in_library,
    in_set,
  };

  /// While `batch_runs`, new songs are not listened to.
  LibraryController(Services& services, Session& session, Transport& transport, Documents& documents,
                    SongMemory& memory, NoticeArea& notices, std::function<bool()> batch_runs,
                    QWidget* window);

  /// The window takes it into its layout.
  QWidget* page() const { return page_; }
  SetPlayer& set_player() { return player_; }
  bool is_exporting() const { return exporter_.is_busy(); }
  bool is_over_set(QPoint on_screen) const;

  void add(std::vector<std::filesystem::path> paths, Arrival arrival);
  void browse_files();
  /// Call it when the page comes into view. It also looks for files that have changed.
  void enter();
  /// After the models or the user's choice among them have changed.
  void refresh_model();

 signals:
  void batch_requested(const std::vector<std::filesystem::path>& files);

 private:
  void connect_browser();
  void attempt(const std::function<void()>& change);
  void poll();
  void refresh();
  void search();
  void plan_set();
  void show_songs();
  void show_trouble();
  SongRow row_of(SongId id);
  void report_intake(const Intake& intake, Arrival arrival);
  void open(SongId id);
  void remove(const std::vector<SongId>& songs);
  void start_anew();

  Services& services_;
  Library& library_;
  Documents& documents_;
  SongMemory& memory_;
  NoticeArea& notices_;
  QWidget* window_;
  SetPlayer player_;
  SetExporter exporter_;
  LibraryWork work_;
  SetController sets_;
  SongBrowser* browser_;
  QWidget* page_;

  std::string usual_model_;
  std::optional<std::int64_t> shown_revision_;
  std::optional<LibraryTrouble> shown_trouble_;
  QCache<SongId, SongRow> rows_{200};
  int intakes_ = 0;
  std::stop_source checking_files_;
  QTimer timer_;
  Tasks tasks_;
};

}  // namespace unbraid
