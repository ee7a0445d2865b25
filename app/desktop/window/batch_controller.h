#pragma once

#include <QTimer>

#include "app/desktop/window/services.h"
#include "app/desktop/window/tasks.h"
#include "app/engine/queue/batch_queue.h"

namespace unbraid {

class BatchForm;
class NoticeArea;
class QueueView;

/// Joins the batch page to the queue.
class BatchController final : public QObject {
  Q_OBJECT

 public:
  BatchController(Services& services, NoticeArea& notices);

  /// The window takes it into its layout.
  QueueView* page() const { return view_; }

  bool is_running() const { return status_.running; }

  void add(std::vector<std::filesystem::path> paths);
  void browse_files();
  void browse_folder();
  void refresh_models();
  /// Follows the choice in the model manager, unless files are waiting for the batch's own model.
  void prefer_model(const std::string& name);

 signals:
  void open_requested(const std::filesystem::path& file, std::optional<int> audio_track);
  void waiting_changed(int count);

 private:
  void connect_view();
  /// Offers the tracks of the first of those files, for all of them.
  void choose_track(const ItemIds& ids);
  void choose_own_settings(const ItemIds& ids);
  /// Then the form shows `settings`, if there are any.
  void load_model(const std::string& name, const std::optional<QueueSettings>& settings);
  void show_status();
  void show_example();

  Services& services_;
  NoticeArea& notices_;
  BatchQueue queue_;
  BatchForm* form_;
  QueueView* view_;
  QueueStatus status_;
  std::uint64_t shown_revision_ = 0;
  std::filesystem::path example_;
  QTimer timer_;
  std::stop_source loading_;
  Tasks tasks_;
};

}  // namespace unbraid
