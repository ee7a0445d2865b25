#include "app/desktop/window/music_fields.h"

#include <QCheckBox>

#include "dsp/mix/arrangement.h"
#include "dsp/music/corrections.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// In the order of the list.
enum ClickChoice { no_added_click, click_with_music, click_by_itself };

}  // namespace

MusicFields::MusicFields(Form& form, QObject* owner) : QObject(owner), form_(form) {
  form.add_caption(tr("TEMPO, KEY AND LOUDNESS"));
  click_ = add_combo(tr("Click"), tr("Click to add"),
                     {tr("Add none"), tr("With the music"), tr("As its own file")});
  click_->setToolTip(tr("With the music, it goes into a mix, or into a file beside the stems"));
  click_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  count_in_ = add_combo(tr("Count-in"), tr("Count-in to add"), {tr("Add none"), tr("1 bar")});
  for (int bars = 2; bars <= kMaxCountInBars; ++bars) count_in_->addItem(tr("%1 bars").arg(bars));
  key_ = add_combo(tr("To key"), tr("Target key"), {tr("As it is")});
  for (int tonic = 0; tonic < kPitchClasses; ++tonic) {
    const Key major{tonic, Mode::major};
    key_->addItem(tr("%1 or %2").arg(to_qt(major.name()), to_qt(major.relative().name())));
  }
  key_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  tempo_ = add_target(tr("To tempo"), tr("Change the tempo"),
                      make_number(tr("Target tempo"), kSlowestBpm, kFastestBpm, 1, tr(" BPM")), 120);
  loudness_ =
      add_target(tr("Loudness"), tr("Change the loudness"),
                 make_number(tr("Target loudness"), kQuietestLufs, kLoudestLufs, 1, tr(" LUFS")), -14);
  connect(loudness_.wanted, &QCheckBox::clicked, this, [this](bool on) {
    if (on) emit loudness_switched_on();
  });
  tags_ = make_box(tr("Tempo and key"));
  form.add(tr("Tags"), tags_);
  sessions_ = {make_box(tr("MIDI tempo map")), make_box(tr("Reaper project")), make_box(tr("DAWproject"))};
  for (QCheckBox* const box : sessions_)
    form.add(box == sessions_.front() ? tr("For a DAW") : QString(), box);
}

QComboBox* MusicFields::add_combo(const QString& label, const QString& name, const QStringList& items) {
  QComboBox* const combo = make_combo(name);
  combo->addItems(items);
  form_.add(label, combo);
  connect(combo, &QComboBox::activated, this, &MusicFields::changed);
  return combo;
}

QCheckBox* MusicFields::make_box(const QString& text) {
  auto* const box = new QCheckBox(text);
  box->setAccessibleName(text);
  connect(box, &QCheckBox::clicked, this, &MusicFields::changed);
  return box;
}

MusicFields::Target MusicFields::add_target(const QString& label, const QString& name, QDoubleSpinBox* number,
                                            double usual) {
  QCheckBox* const wanted = make_box({});
  wanted->setAccessibleName(name);
  wanted->setToolTip(name);
  number->setValue(usual);
  number->setEnabled(false);
  number->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  form_.add(label, make_panel(nullptr, row({wanted, number}, 0)));
  connect(wanted, &QCheckBox::toggled, number, &QWidget::setEnabled);
  connect(number, &QDoubleSpinBox::valueChanged, this, &MusicFields::changed);
  return {wanted, number};
}

std::optional<double> MusicFields::Target::value() const {
  return wanted->isChecked() ? std::optional(number->value()) : std::nullopt;
}

void MusicFields::Target::show(std::optional<double> value) const {
  wanted->setChecked(value.has_value());
  if (value) show_value(number, *value);
}

void MusicFields::set_options(const ExportOptions& options) {
  click_->setCurrentIndex(options.click_track ? click_by_itself
                          : options.click     ? click_with_music
                                              : no_added_click);
  count_in_->setCurrentIndex(std::clamp(options.count_in_bars, 0, kMaxCountInBars));
  const std::optional<Key> key = options.target_key;
  key_->setCurrentIndex(!key ? 0 : 1 + (key->mode == Mode::major ? *key : key->relative()).tonic);
  tempo_.show(options.target_bpm);
  loudness_.show(options.loudness);
  tags_->setChecked(options.tag_analysis);
  for (std::size_t format = 0; format < sessions_.size(); ++format)
    sessions_[format]->setChecked(options.sessions.contains(static_cast<SessionFormat>(format)));
}

void MusicFields::add_to(ExportOptions& options) const {
  options.click = click_->currentIndex() == click_with_music;
  options.click_track = click_->currentIndex() == click_by_itself;
  options.count_in_bars = count_in_->currentIndex();
  if (key_->currentIndex() > 0) options.target_key = Key{key_->currentIndex() - 1, Mode::major};
  options.target_bpm = tempo_.value();
  options.loudness = loudness_.value();
  options.tag_analysis = tags_->isChecked();
  for (std::size_t format = 0; format < sessions_.size(); ++format) {
    if (sessions_[format]->isChecked()) options.sessions.insert(static_cast<SessionFormat>(format));
  }
}

}  // namespace unbraid
