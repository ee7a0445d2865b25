#include "ui/beat_bar.h"

#include <QAbstractItemView>
#include <cmath>

#include "dsp/music/bars.h"
#include "ui/controls.h"
#include "ui/fader.h"
#include "ui/text_format.h"
#include "ui/transport_bar.h"

namespace unbraid {
namespace {

constexpr int kQuietestClickDb = -30;
constexpr int kLoudestClickDb = 12;
constexpr int kLoudestMasterDb = 12;

void show_gain(Fader* fader, float db) {
  show_value(fader, qRound(db));
  fader->setToolTip(BeatBar::tr("%1: %2 dB").arg(fader->accessibleName(), signed_text(db)));
}

}  // namespace

BeatBar::BeatBar(Timeline& timeline) : timeline_(timeline), menu_(new BeatMenu(this)) {
  make_controls();
  QPushButton* const correct = make_button(tr("Correct"), "menu");
  correct->setToolTip(tr("Correct the tempo, the bars or the key"));
  correct->setMenu(menu_->corrections());
  setLayout(row({place_,
                 no_tempo_,
                 tempo_,
                 key_,
                 correct,
                 make_action_button(menu_->snap, "plain"),
                 Stretch{},
                 make_action_button(menu_->click, "plain"),
                 click_gain_,
                 count_in_,
                 8,
                 make_divider(),
                 8,
                 make_action_button(menu_->trainer, "plain"),
                 trained_,
                 step_,
                 goal_,
                 8,
                 make_divider(),
                 8,
                 make_label(tr("VOLUME"), "caption"),
                 master_},
                6, {16, 0, 16, 6}));
  connect_controls();
  show_music({}, {});
}

void BeatBar::make_controls() {
  place_ = make_label({}, "strong");
  place_->setAccessibleName(tr("Bar and beat"));
  place_->setFixedWidth(74);
  tempo_ = make_number(tr("Tempo as heard"), 1, 9999, 1, tr(" BPM"));
  tempo_->setFixedWidth(108);
  no_tempo_ = make_label({}, "dim");
  no_tempo_->setFixedWidth(108);
  key_ = make_combo(tr("Key as heard"));
  key_->setFixedWidth(132);
  click_gain_ = new Fader(tr("Click volume"), kQuietestClickDb, kLoudestClickDb, 0, kQuietestClickDb);
  click_gain_->setMaximumWidth(70);
  count_in_ = make_combo(tr("Count-in"));
  count_in_->addItem(tr("No count-in"), 0);
  for (const int bars : {1, 2, 4})
    count_in_->addItem(tr("Count in %1").arg(bars == 1 ? tr("a bar") : tr("%1 bars").arg(bars)), bars);
  for (QComboBox* const combo : {key_, count_in_}) combo->setFocusPolicy(Qt::TabFocus);
  step_ = make_number(tr("The trainer's step on each pass"), 1, 25, 0, tr("%"));
  step_->setPrefix("+");
  step_->setValue(5);
  goal_ = make_number(tr("The trainer's goal"), kSlowestPercent, kFastestPercent, 0, tr("%"));
  goal_->setPrefix(tr("to "));
  goal_->setValue(100);
  trained_ = make_label({}, "strong");
  trained_->setAccessibleName(tr("Speed of this pass"));
  const auto silent = static_cast<int>(kMinGainDb);
  master_ = new Fader(tr("Master volume"), silent, kLoudestMasterDb, 0, silent);
}

void BeatBar::connect_controls() {
  connect(tempo_, &QDoubleSpinBox::valueChanged, this, [this](double bpm) {
    if (music_.bpm) emit speed_chosen(bpm / *music_.bpm);
  });
  connect(tempo_, &QDoubleSpinBox::editingFinished, this, &BeatBar::gesture_ended);
  connect(key_, &QComboBox::activated, this, [this] {
    emit semitones_chosen(key_->currentData().toInt());
    emit gesture_ended();
  });
  connect(click_gain_, &QSlider::valueChanged, this, &BeatBar::click_gain_changed);
  connect(master_, &QSlider::valueChanged, this, &BeatBar::master_changed);
  for (Fader* const fader : {click_gain_, master_})
    connect(fader, &QSlider::sliderReleased, this, &BeatBar::gesture_ended);
  connect(count_in_, &QComboBox::activated, this,
          [this] { emit count_in_chosen(count_in_->currentData().toInt()); });
  connect(menu_->count_in, &QAction::triggered, this, [this](bool on) { emit count_in_chosen(on ? 1 : 0); });
  for (QDoubleSpinBox* const number : {step_, goal_})
    connect(number, &QDoubleSpinBox::valueChanged, this, &BeatBar::trainer_changed);
  connect(menu_->snap, &QAction::toggled, &timeline_, &Timeline::set_snapping);
  connect(menu_->bar_ruler, &QAction::toggled, &timeline_, &Timeline::set_counts_bars);
  connect(&timeline_, &Timeline::changed, this, &BeatBar::show_place);
  connect(&timeline_, &Timeline::playhead_moved, this, &BeatBar::show_place);
}

double BeatBar::trainer_step() const {
  return step_->value() / 100;
}

double BeatBar::trainer_goal() const {
  return goal_->value() / 100;
}

void BeatBar::show_music(const Music& music, const Arrangement& arrangement) {
  music_ = music;
  tempo_->setVisible(music.bpm.has_value());
  no_tempo_->setVisible(!music.bpm);
  no_tempo_->setText(music.listening ? tr("Finding beats…") : tr("No tempo"));
  if (music.bpm) {
    const QSignalBlocker quiet(tempo_);
    tempo_->setRange(*music.bpm * std::min(kSlowestPercent / 100.0, arrangement.speed),
                     *music.bpm * std::max(kFastestPercent / 100.0, arrangement.speed));
    tempo_->setToolTip(tr("The tempo as heard. Type another to change the speed.") + '\n' +
                       music.tempo_remark);
  }
  show_speed(speed_);
  show_key(arrangement.semitones);

  const Click& click = arrangement.click;
  menu_->click->setChecked(click.on);
  menu_->count_in->setChecked(click.count_in_bars > 0);
  count_in_->setPlaceholderText(tr("Count in %1").arg(tr("%1 bars").arg(click.count_in_bars)));
  count_in_->setCurrentIndex(count_in_->findData(click.count_in_bars));
  count_in_->setEnabled(music.bpm.has_value());
  click_gain_->setEnabled(music.bpm.has_value());
  show_gain(click_gain_, click.gain_db);
  show_gain(master_, arrangement.master_db);
}

void BeatBar::show_speed(double speed) {
  const bool moved = std::exchange(speed_, speed) != speed;
  // Not while a tempo is being typed.
  if (music_.bpm && (moved || !tempo_->hasFocus()))
    show_value(tempo_, std::round(*music_.bpm * speed * 10) / 10);
  trained_->setVisible(menu_->trainer->isChecked());
  trained_->setText(tr("%1%").arg(qRound(speed * 100)));
}

void BeatBar::show_key(double semitones) {
  // Filling the list again would move the highlight of a user who is choosing from it.
  const bool is_same = std::exchange(listed_key_, music_.key) == music_.key;
  if (is_same && key_->view()->isVisible()) return;
  key_->clear();
  key_->setEnabled(music_.key.has_value());
  key_->setPlaceholderText(music_.listening ? QString() : tr("No key"));
  key_->setToolTip({});
  if (!music_.key) return;
  const auto name_at = [this](double shift) {
    const QString name = to_qt(music_.key->transposed(qRound(shift)).name());
    return shift == 0 ? name : QString("%1 (%2)").arg(name, signed_text(shift));
  };
  for (int shift = kKeySemitones; shift >= -kKeySemitones; --shift) key_->addItem(name_at(shift), shift);
  key_->setPlaceholderText(name_at(semitones));
  key_->setCurrentIndex(semitones == qRound(semitones) ? key_->findData(qRound(semitones)) : -1);
  const QString camelot = to_qt(music_.key->transposed(qRound(semitones)).camelot());
  key_->setToolTip(tr("The key as heard, %1 to a DJ. Choose another to transpose.").arg(camelot) + '\n' +
                   music_.key_remark);
}

void BeatBar::show_place() {
  const BeatGrid& grid = timeline_.grid();
  if (grid.empty()) return place_->clear();
  const BarPlace place = bar_place(grid, beat_until(grid, timeline_.seconds_of(timeline_.playhead())));
  place_->setText(place.bar < 1 ? tr("Lead-in") : tr("Bar %1.%2").arg(place.bar).arg(place.beat + 1));
}

}  // namespace unbraid
