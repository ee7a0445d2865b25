#pragma once

#include <QWidget>
#include <optional>

#include "dsp/mix/arrangement.h"
#include "ui/beat_menu.h"
#include "ui/timeline.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace unbraid {

class Fader;

/// The tempo and the key as they are heard, the click, the speed trainer and the master volume.
class BeatBar final : public QWidget {
  Q_OBJECT

 public:
  /// What is known of the song as it was recorded.
  struct Music {
    bool listening = false;  // the analysis is still to come
    std::optional<double> bpm;
    std::optional<Key> key;
    QString tempo_remark;  // for the tooltips
    QString key_remark;
  };

  explicit BeatBar(Timeline& timeline);

  BeatMenu& menu() { return *menu_; }

  void show_music(const Music& music, const Arrangement& arrangement);
  /// The speed that is being heard, which the trainer may have raised.
  void show_speed(double speed);

  // As ratios.
  double trainer_step() const;
  double trainer_goal() const;

 signals:
  void speed_chosen(double speed);
  void semitones_chosen(double semitones);
  void click_gain_changed(float db);
  void count_in_chosen(int bars);
  void trainer_changed();
  void master_changed(float db);
  void gesture_ended();

 private:
  void make_controls();
  void connect_controls();
  void show_key(double semitones);
  void show_place();

  Timeline& timeline_;
  BeatMenu* menu_;
  Music music_;
  std::optional<Key> listed_key_;
  double speed_ = 1;

  QLabel* place_ = nullptr;
  QDoubleSpinBox* tempo_ = nullptr;
  QLabel* no_tempo_ = nullptr;
  QComboBox* key_ = nullptr;
  Fader* click_gain_ = nullptr;
  QComboBox* count_in_ = nullptr;
  QDoubleSpinBox* step_ = nullptr;
  QDoubleSpinBox* goal_ = nullptr;
  QLabel* trained_ = nullptr;
  Fader* master_ = nullptr;
};

}  // namespace unbraid
