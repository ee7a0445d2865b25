#pragma once

#include <QStackedWidget>

#include "ui/editor_actions.h"
#include "ui/timeline.h"

class QCheckBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace unbraid {

class TimeField;

/// The selection in figures, and the repairs that can be made to it. With no selection, it says how to make
/// one.
class SelectionBar final : public QStackedWidget {
  Q_OBJECT

 public:
  SelectionBar(Timeline& timeline, const EditorActions& actions);

  /// After the timeline's have changed.
  void show_stems();

 signals:
  /// An edit of the mix, whose stem has no name, is meant for every stem.
  void edit_requested(const unbraid::Edit& edit);
  void dragged_out(bool held);

 private:
  QWidget* make_tools();
  void connect_bounds();
  void show_selection();
  void request(Edit::Kind kind, const std::string& target = {});

  Timeline& timeline_;
  const EditorActions& actions_;
  std::vector<std::string> stems_;
  QLabel* name_;
  TimeField* start_;
  TimeField* end_;
  QDoubleSpinBox* low_;
  QDoubleSpinBox* high_;
  QPushButton* move_;
  QDoubleSpinBox* amount_;
  QCheckBox* bleed_only_;
  QDoubleSpinBox* gain_;
};

}  // namespace unbraid
