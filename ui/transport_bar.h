#pragma once

#include <QWidget>

#include "ui/editor_actions.h"
#include "ui/timeline.h"

class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace unbraid {

class BeatBar;
class Fader;
class TimeField;

constexpr int kSlowestPercent = 50;
constexpr int kFastestPercent = 150;
constexpr int kKeySemitones = 12;

/// Play, the clock, and the practice controls: loop, speed and key, and under them the beat bar.
class TransportBar final : public QWidget {
  Q_OBJECT

 public:
  TransportBar(Timeline& timeline, const EditorActions& actions);

  BeatBar& beat_bar() { return *beat_bar_; }

  void set_playing(bool playing);
  void set_stretch(double speed, double semitones);

 signals:
  void speed_changed(double speed);
  void semitones_changed(double semitones);
  void gesture_ended();

 private:
  void show_times();

  Timeline& timeline_;
  bool playing_ = true;
  QPushButton* play_;
  QLabel* clock_;
  QLabel* length_;
  TimeField* loop_start_;
  TimeField* loop_end_;
  Fader* speed_;
  QDoubleSpinBox* speed_number_;
  Fader* key_;
  QDoubleSpinBox* key_number_;
  BeatBar* beat_bar_;
};

}  // namespace unbraid
