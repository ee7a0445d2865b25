#include "app/desktop/window/batch_form.h"

#include <QCheckBox>
#include <QLineEdit>

#include "app/desktop/window/export_warnings.h"
#include "dsp/base/error.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/mix/presets.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// In the order of the list.
enum BatchPreset { all_stems, karaoke, minus_one, dj_stems, speech };

/// The vocals alone, under a name that suits a recording of speech.
constexpr const char* kSpeechMix = "Speech";

/// As parse_mix reads them.
QString gains_text(const Strips& strips) {
  QStringList gains;
  for (const auto& [stem, strip] : strips)
    gains << to_qt(concat(stem, "=", strip.mute ? "off" : concat(strip.gain_db)));
  return gains.join(", ");
}

}  // namespace

BatchForm::BatchForm() : form_(new Form(this)), fields_(new ExportFields(*form_, this)) {
  preset_ = make_combo(tr("Batch preset"));
  preset_->setPlaceholderText(tr("Custom"));
  preset_->addItems(
      {tr("Stems"), tr("Karaoke"), tr("Minus one"), tr("DJ stems"), tr("Speech without its music")});
  model_ = make_combo(tr("Batch model"));
  mix_ = make_combo(tr("Mix"));
  gains_ = new QLineEdit;
  gains_->setAccessibleName(tr("Gains in dB"));
  gains_->setPlaceholderText("vocals=-12, drums=+3");
  folder_ = new FolderField(tr("Batch folder"));
  beside_ = new QCheckBox(tr("Beside each source instead"));
  overwrite_ = new QCheckBox(tr("Replace earlier results"));

  form_->add_caption(tr("WHAT"));
  form_->add(tr("Preset"), preset_);
  form_->add(tr("Model"), model_);
  fields_->add_content_rows(tr("One remix"));
  form_->add(tr("Mix"), mix_);
  form_->add(tr("Gains"), gains_);
  form_->add_caption(tr("WHERE"));
  form_->add(tr("Folder"), folder_);
  form_->add({}, beside_);
  form_->add({}, overwrite_);
  fields_->add_name_rows();
  form_->add_caption(tr("FORMAT"));
  fields_->add_format_rows();
  form_->add({}, video_note_ = make_paragraph());
  add_processing_rows();
  fields_->add_music_rows(*form_);

  connect(preset_, &QComboBox::activated, this, &BatchForm::apply_preset);
  connect(model_, &QComboBox::activated, this, &BatchForm::model_changed);
  connect(mix_, &QComboBox::activated, this, &BatchForm::check);
  connect(fields_, &ExportFields::changed, this, &BatchForm::check);
  connect(folder_, &FolderField::changed, this, &BatchForm::check);
  for (QCheckBox* const box : {beside_, overwrite_})
    connect(box, &QCheckBox::clicked, this, &BatchForm::check);
  for (QLineEdit* const text : {gains_, start_, end_})
    connect(text, &QLineEdit::textEdited, this, &BatchForm::check);
  for (QDoubleSpinBox* const number : {speed_, key_, shifts_, overlap_})
    connect(number, &QDoubleSpinBox::valueChanged, this, &BatchForm::check);
}

void BatchForm::add_processing_rows() {
  speed_ = make_number(tr("Batch speed"), kMinSpeed * 100, kMaxSpeed * 100, 0, tr("%"));
  key_ = make_number(tr("Batch key, in semitones"), -kMaxSemitones, kMaxSemitones, 1, tr(" st"));
  start_ = new QLineEdit;
  end_ = new QLineEdit;
  for (const auto& [field, name] : {std::pair{start_, tr("The start")}, {end_, tr("The end")}}) {
    field->setAccessibleName(name);
    field->setPlaceholderText(name);
    field->setToolTip(tr("In seconds, or as m:ss"));
  }
  shifts_ = make_number(tr("Passes to average: more are slower and a little cleaner"), 1, kMaxShifts, 0);
  overlap_ = make_number(tr("Overlap of the chunks"), -1, kMaxOverlap * 100, 0, tr("%"));
  overlap_->setSpecialValueText(tr("Usual"));  // for the model
  form_->add_caption(tr("PROCESSING"));
  form_->add(tr("Speed"), speed_);
  form_->add(tr("Key"), key_);
  form_->add(tr("Range"), make_panel(nullptr, row({start_, make_label(tr("to"), "dim"), end_})));
  form_->add(tr("Passes"), shifts_);
  form_->add(tr("Overlap"), overlap_);
}

void BatchForm::set_models(const QList<std::pair<QString, QString>>& models) {
  const QVariant before = model_->currentData();
  model_->clear();
  for (const auto& [name, title] : models)
    model_->addItem(title == name ? name : tr("%1 (%2)").arg(title, name), name);
  model_->setCurrentIndex(std::max(model_->findData(before), 0));
  if (before.isValid() && model_->currentData() != before) emit model_changed();
}

std::string BatchForm::model() const {
  return model_->currentData().toString().toStdString();
}

void BatchForm::set_stems(const StemLayout& stems) {
  const bool first = std::exchange(stems_, stems).stems().empty();
  const QVariant chosen = mix_->currentData();
  fields_->set_stems(stems);
  mix_->clear();
  for (const MixPreset& preset : mix_presets(stems)) mix_->addItem(preset_label(preset), to_qt(preset.name));
  if (mix_->findData("acapella") >= 0) mix_->addItem(tr("Speech alone"), kSpeechMix);
  mix_->addItem(tr("Gains of my own"), QString());
  mix_->setCurrentIndex(first ? 0 : std::max(mix_->findData(chosen), 0));
  if (!first) check();
}

void BatchForm::set_example(Origin example) {
  example_ = std::move(example);
  check();
}

void BatchForm::set_settings(const QueueSettings& settings) {
  const BatchOptions& options = settings.options;
  if (const int index = model_->findData(to_qt(settings.model)); index >= 0) model_->setCurrentIndex(index);
  fields_->set_options(options.output);
  if (const Strips& strips = options.arrangement.strips; !strips.empty()) {
    const std::vector<MixPreset> presets = mix_presets(stems_);
    const auto found = std::ranges::find(presets, strips, &MixPreset::strips);
    const QString name = found == presets.end() ? QString() : to_qt(found->name);
    mix_->setCurrentIndex(mix_->findData(options.output.mix_title == kSpeechMix ? kSpeechMix : name));
    if (found == presets.end()) gains_->setText(gains_text(strips));
  }
  beside_->setChecked(options.beside_source);
  overwrite_->setChecked(options.overwrite);
  show_value(speed_, options.arrangement.speed * 100);
  show_value(key_, options.arrangement.semitones);
  start_->setText(options.excerpt.start > 0 ? to_qt(clock_text(options.excerpt.start, 3)) : QString());
  end_->setText(options.excerpt.end ? to_qt(clock_text(*options.excerpt.end, 3)) : QString());
  show_value(shifts_, options.separation.shifts);
  show_value(overlap_, options.separation.overlap ? *options.separation.overlap * 100 : -1);
  folder_->set_folder(options.folder);
  check();
}

void BatchForm::apply_preset(int preset) {
  ExportOptions options;
  if (preset == dj_stems) options.format = AudioFormat::stem;
  if (preset == karaoke || preset == minus_one) {
    options = {.format = AudioFormat::mp3, .mix_title = "mix"};
    mix_->setCurrentIndex(std::max(
        mix_->findData(preset == karaoke ? "karaoke" : "no-" + to_qt(stems_.stems().front().id).toLower()),
        0));
  }
  if (preset == speech) {
    options = {.mix_title = kSpeechMix, .keep_video = true};
    mix_->setCurrentIndex(std::max(mix_->findData(kSpeechMix), 0));
  }
  fields_->set_options(options);
  show_value(speed_, 100.0);
  show_value(key_, 0.0);
  start_->clear();
  end_->clear();
  check();
}

QueueSettings BatchForm::read() const {
  const auto seconds_in = [](const QLineEdit* field) -> std::optional<double> {
    if (field->text().trimmed().isEmpty()) return std::nullopt;
    if (const auto seconds = parse_clock(field->text().toStdString())) return seconds;
    throw Error(tr("give the range in seconds, or as m:ss").toStdString());
  };
  MixPreset mix;
  if (fields_->is_mix()) {
    const QString named = mix_->currentData().toString();
    const bool is_speech = named == kSpeechMix;
    mix =
        parse_mix(is_speech ? "acapella" : (named.isEmpty() ? gains_->text() : named).toStdString(), stems_);
    if (is_speech) mix.title = kSpeechMix;
  }
  const BatchOptions options{
      .folder = folder_->folder(),
      .beside_source = beside_->isChecked(),
      .overwrite = overwrite_->isChecked(),
      .separation = {.overlap = overlap_->value() < 0 ? std::nullopt : std::optional(overlap_->value() / 100),
                     .shifts = static_cast<int>(shifts_->value())},
      .arrangement = {{}, mix.strips, speed_->value() / 100, key_->value()},
      .excerpt = {seconds_in(start_).value_or(0), seconds_in(end_)},
      .output = fields_->options(mix.title)};
  if (options.folder.empty() && !options.beside_source) throw Error(tr("choose a folder").toStdString());
  options.validate();
  return {model(), options};
}

void BatchForm::check() {
  if (stems_.stems().empty()) return;
  const QString mix = mix_->currentData().toString();
  form_->setRowVisible(mix_, fields_->is_mix());
  form_->setRowVisible(gains_, fields_->is_mix() && mix.isEmpty());
  folder_->setEnabled(!beside_->isChecked());
  settings_.reset();
  fields_->show_preview([this] {
    const QueueSettings settings = read();
    example_.model = settings.model;
    example_.speed = settings.options.arrangement.speed;
    example_.semitones = settings.options.arrangement.semitones;
    std::vector<std::filesystem::path> names = export_names(settings.options.output, stems_, example_);
    for (std::filesystem::path& name : names)
      name = settings.options.beside_source ? name : settings.model / name;
    settings_ = settings;
    return names;
  });
  video_note_->setText(settings_ ? video_sound_note(settings_->options.output, example_) : QString());
  form_->setRowVisible(video_note_, !video_note_->text().isEmpty());
  const bool every_stem =
      settings_ && settings_->options.output.stems.empty() && settings_->options.output.two_stems.empty();
  preset_->setCurrentIndex(fields_->is_ni_stems()  ? dj_stems
                           : !fields_->is_mix()    ? (every_stem ? all_stems : -1)
                           : mix == "karaoke"      ? karaoke
                           : mix == kSpeechMix     ? speech
                           : mix.startsWith("no-") ? minus_one
                                                   : -1);
  emit changed();
}

}  // namespace unbraid
