#pragma once

#include "app/desktop/window/services.h"
#include "app/desktop/window/tasks.h"
#include "app/engine/library/set_lists.h"

namespace unbraid {

class NoticeArea;

/// Asks for a format and a folder, and writes a set list there in the background.
class SetExporter final : public QObject {
  Q_OBJECT

 public:
  SetExporter(Services& services, NoticeArea& notices, QWidget* window);

  void ask_and_export(const SetList& set);
  bool is_busy() const { return pending_ > 0; }

 private:
  void start(const SetList& set, AudioFormat format, const std::filesystem::path& folder);

  Services& services_;
  NoticeArea& notices_;
  QWidget* window_;
  int started_ = 0;
  int pending_ = 0;
  Tasks tasks_;
};

}  // namespace unbraid
