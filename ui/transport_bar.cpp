#include "ui/transport_bar.h"

#include <QPainter>

#include "dsp/base/quantities.h"
#include "ui/beat_bar.h"
#include "ui/controls.h"
#include "ui/fader.h"
#include "ui/text_format.h"
#include "ui/theme.h"
#include "ui/time_field.h"

namespace unbraid {
namespace {

/// Gives every digit the same room, whatever the font, so that a running time does not tremble.
class ClockLabel final : public QLabel {
 public:
  ClockLabel() {
    QFont large = font();
    large.setPixelSize(22);
    large.setWeight(QFont::Medium);
    setFont(large);
  }

  QSize sizeHint() const override {
    int total = 0;
    for (const QChar letter : text()) total += room_for(letter);
    return {total, fontMetrics().height()};
  }
  QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    int x = 0;
    for (const QChar letter : text()) {
      painter.drawText(QRect(x, 0, room_for(letter), height()), Qt::AlignCenter | Qt::TextDontClip, letter);
      x += room_for(letter);
    }
  }

 private:
  int room_for(QChar letter) const {
    return fontMetrics().horizontalAdvance(letter.isDigit() ? '0' : letter);
  }
};

}  // namespace

TransportBar::TransportBar(Timeline& timeline, const EditorActions& actions) : timeline_(timeline) {
  set_role(this, "bar-below");
  setFixedHeight(88);
  QPushButton* const rewind = make_action_button(actions.rewind, "tool");
  play_ = make_button({}, "play");
  play_->setIconSize({20, 20});
  play_->setToolTip(tr("Play or pause (Space)"));
  connect(play_, &QPushButton::clicked, actions.play, &QAction::trigger);
  clock_ = new ClockLabel;
  length_ = make_label({}, "dim");
  QPushButton* const loop = make_action_button(actions.loop, "tool");
  loop_start_ = new TimeField(tr("Loop start"));
  loop_end_ = new TimeField(tr("Loop end"));
  speed_ = new Fader(tr("Speed"), kSlowestPercent, kFastestPercent, 100, 100);
  speed_number_ = make_number(tr("Speed in percent"), kSlowestPercent, kFastestPercent, 0, tr("%"));
  key_ = new Fader(tr("Key"), -kKeySemitones, kKeySemitones, 0, 0);
  key_->setPageStep(1);
  key_number_ = make_number(tr("Key in semitones"), -kKeySemitones, kKeySemitones, 0, tr(" st"));
  for (QDoubleSpinBox* const number : {speed_number_, key_number_}) {
    number->setFixedWidth(74);
    connect(number, &QDoubleSpinBox::editingFinished, this, &TransportBar::gesture_ended);
  }
  beat_bar_ = new BeatBar(timeline);
  QLayout* const controls = row({rewind,
                                 play_,
                                 8,
                                 clock_,
                                 length_,
                                 Stretch{},
                                 make_label(tr("LOOP"), "caption"),
                                 loop,
                                 loop_start_,
                                 loop_end_,
                                 14,
                                 make_divider(),
                                 14,
                                 make_label(tr("SPEED"), "caption"),
                                 speed_,
                                 speed_number_,
                                 14,
                                 make_divider(),
                                 14,
                                 make_label(tr("KEY"), "caption"),
                                 key_,
                                 key_number_},
                                6, {12, 6, 16, 4});
  setLayout(column({controls, beat_bar_}, 0));

  connect(speed_, &QSlider::valueChanged, this, [this](int percent) { emit speed_changed(percent / 100.0); });
  connect(speed_number_, &QDoubleSpinBox::valueChanged, this,
          [this](double percent) { emit speed_changed(percent / 100); });
  connect(key_, &QSlider::valueChanged, this, &TransportBar::semitones_changed);
  connect(key_number_, &QDoubleSpinBox::valueChanged, this, &TransportBar::semitones_changed);
  for (Fader* const fader : {speed_, key_})
    connect(fader, &QSlider::sliderReleased, this, &TransportBar::gesture_ended);
  // A bound typed past the other one pushes that to the end of the song.
  connect(loop_start_, &TimeField::entered, this, [this](double seconds) {
    const Frame start = timeline_.frame_of(seconds);
    const Frame end = timeline_.loop().value_or(FrameRange{}).end;
    emit timeline_.loop_requested({start, end > start ? end : timeline_.frames()});
  });
  connect(loop_end_, &TimeField::entered, this, [this](double seconds) {
    const Frame start = timeline_.loop().value_or(FrameRange{}).start;
    const Frame end = timeline_.frame_of(seconds);
    emit timeline_.loop_requested({start < end ? start : 0, end});
  });
  connect(&timeline, &Timeline::changed, this, &TransportBar::show_times);
  connect(&timeline, &Timeline::playhead_moved, this, &TransportBar::show_times);
  set_playing(false);
}

void TransportBar::set_playing(bool playing) {
  if (std::exchange(playing_, playing) == playing) return;
  play_->setIcon(symbol(playing ? "pause" : "play", &Theme::panel));
  play_->setAccessibleName(playing ? tr("Pause") : tr("Play"));
}

void TransportBar::set_stretch(double speed, double semitones) {
  show_value(speed_, qRound(speed * 100));
  show_value(speed_number_, std::round(speed * 100));
  show_value(key_, qRound(semitones));
  show_value(key_number_, semitones);
  key_number_->setPrefix(semitones > 0 ? "+" : "");
}

void TransportBar::show_times() {
  clock_->setText(to_qt(clock_text(timeline_.seconds_of(timeline_.playhead()), 1)));
  length_->setText("/ " + to_qt(clock_text(timeline_.seconds_of(timeline_.frames()), 0)));
  const auto& loop = timeline_.loop();
  loop_start_->show_seconds(loop ? std::optional(timeline_.seconds_of(loop->start)) : std::nullopt);
  loop_end_->show_seconds(loop ? std::optional(timeline_.seconds_of(loop->end)) : std::nullopt);
}

}  // namespace unbraid
