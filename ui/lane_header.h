#pragma once

#include <QWidget>

#include "dsp/mix/arrangement.h"

class QAction;
class QDoubleSpinBox;
class QPushButton;

namespace unbraid {

class Fader;
class LevelMeter;

constexpr int kLaneHeaderWidth = 292;

/// The controls beside a lane: a stem's mixer strip, or for the mix, the switch to the original.
class LaneHeader final : public QWidget {
  Q_OBJECT

 public:
  /// An empty `stem` is the mix, which shows `original`.
  LaneHeader(StemLayout stems, std::string stem, QAction* original);

  void set_strip(const Strip& strip, bool heard);
  /// Whether the keys act on this lane.
  void set_current(bool current);
  /// What its split button does, such as "Split into lead and backing". Empty: it offers a choice.
  void set_split_hint(const QString& hint);
  LevelMeter* meter() const { return meter_; }

  // As if their buttons were clicked. The mix has no mute or solo.
  void toggle_mute();
  void toggle_solo();
  void toggle_spectral();

 signals:
  /// `gesture` is true for each step of a drag, or of a run of keys.
  void strip_changed(const unbraid::Strip& strip, bool gesture);
  void gesture_ended();
  void folded(bool folded);
  void split_clicked(QPoint below_button);
  void spectral_toggled(bool spectral);
  /// By the pointer if it is `held`; otherwise the button was clicked.
  void dragged_out(bool held);
  /// Its lower edge is being dragged, and is now `pixels` below where it lies.
  void edge_dragged(int pixels);
  void edge_double_clicked();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  QLayout* make_faders();
  QWidget* make_fold_button();
  int indent() const;
  bool is_on_edge(const QMouseEvent& event) const;

  StemLayout stems_;
  std::string stem_;
  Strip strip_;
  bool heard_ = true;
  bool current_ = false;
  bool edge_held_ = false;
  QPushButton* mute_ = nullptr;
  QPushButton* solo_ = nullptr;
  QPushButton* split_ = nullptr;
  QPushButton* spectral_;
  Fader* gain_ = nullptr;
  QDoubleSpinBox* gain_number_ = nullptr;
  Fader* pan_ = nullptr;
  LevelMeter* meter_;
};

}  // namespace unbraid
