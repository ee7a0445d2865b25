#pragma once

#include <QTimer>
#include <array>

#include "app/desktop/window/models_controller.h"
#include "app/desktop/window/transport.h"

class QMenu;
class QPushButton;

namespace unbraid {

class EditorView;

/// Plays a loop with the open song's model and another in turn. The one that is heard last is kept.
class ModelComparison final : public QObject {
  Q_OBJECT

 public:
  ModelComparison(Services& services, Session& session, Transport& transport, ModelsController& models,
                  EditorView& view, NoticeArea& notices);

  /// Lists the models to compare with.
  QMenu* menu() const { return menu_; }
  QAction* switch_action() const { return switch_; }

 private:
  void make_row();
  void load_rival(const std::string& name);
  void begin(std::shared_ptr<Track> rival);
  void end();
  void hear(int side);
  FrameRange compared_range() const;
  void show_sides();

  Services& services_;
  Session& session_;
  Transport& transport_;
  EditorView& view_;
  NoticeArea& notices_;
  QMenu* menu_;
  QAction* switch_;
  QWidget* row_ = nullptr;
  std::array<QPushButton*, 2> buttons_{};
  std::array<std::shared_ptr<Track>, 2> sides_;  // both null while nothing is being compared
  std::optional<FrameRange> aimed_at_;
  QTimer timer_;
  std::stop_source loading_;
  Tasks tasks_;
};

}  // namespace unbraid
