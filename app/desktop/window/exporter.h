#pragma once

#include "app/desktop/window/export_dialog.h"
#include "app/desktop/window/services.h"

namespace unbraid {

class NoticeArea;

/// Writes the open song's stems to files in the background: for Export, and for a drag out of the window.
/// It never replaces a file, and it finishes even if another song is opened meanwhile.
class Exporter final : public QObject {
  Q_OBJECT

 public:
  Exporter(Services& services, Session& session, NoticeArea& notices, QWidget* window);

  void ask_and_export(const ExportSubject& subject);
  /// Hands the selection, as a file, to the pointer if that is `held`, and otherwise to the clipboard.
  void drag_out(const Selection& selection, bool held);

  bool is_busy() const { return pending_ > 0; }

 private:
  using Paths = std::vector<std::filesystem::path>;
  using Done = std::function<void(const Paths& paths, const QString& remarks)>;

  /// A file that was dragged out, and what it holds, so that a second drag need not make another.
  struct Dragged {
    std::weak_ptr<Track> track;
    Selection selection;
    Arrangement arrangement;
    std::filesystem::path file;
    std::optional<std::string> revision;
  };

  void start(const ExportRequest& request, const QString& doing, const Done& done);
  void hand_over(const std::filesystem::path& file, bool held);

  Services& services_;
  Session& session_;
  NoticeArea& notices_;
  QWidget* window_;
  std::vector<Dragged> dragged_;
  int started_ = 0;
  int pending_ = 0;
  Tasks tasks_;
};

}  // namespace unbraid
