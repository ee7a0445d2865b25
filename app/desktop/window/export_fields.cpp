#include "app/desktop/window/export_fields.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>

#include "app/desktop/window/music_fields.h"
#include "app/desktop/window/services.h"
#include "app/engine/export/name_template.h"
#include "dsp/base/error.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// In the order of the list.
enum Content { each_stem, two_stems, one_mix };

constexpr int kPreviewWidth = 236;

}  // namespace

ExportFields::ExportFields(Form& form, QObject* owner) : QObject(owner), form_(form) {
  connect(this, &ExportFields::changed, this, &ExportFields::show_rows);
}

QComboBox* ExportFields::add_combo(const QString& label, const QStringList& items) {
  QComboBox* const combo = make_combo(label);
  combo->addItems(items);
  form_.add(label, combo);
  connect(combo, &QComboBox::activated, this, &ExportFields::changed);
  return combo;
}

void ExportFields::add_content_rows(const QString& mix_label) {
  content_ = add_combo(tr("Files"), {tr("One for each stem"), tr("One stem and the rest"), mix_label});
  stem_boxes_ = new QWidget;
  (new QGridLayout(stem_boxes_))->setContentsMargins(0, 2, 0, 4);
  form_.add({}, stem_boxes_);
  lead_stem_ = add_combo(tr("Stem"), {});
  // In the order of OtherMethod.
  other_method_ = add_combo(
      tr("The rest"), {tr("The other stems, summed"), tr("The song minus the stem"), tr("Leave it out")});
}

void ExportFields::add_format_rows() {
  // In the order of AudioFormat, SampleDepth and ClipMode.
  format_ = add_combo(tr("Format"), {"WAV", "FLAC", "AIFF", "MP3", "Ogg Vorbis", "Opus", "AAC (M4A)",
                                     tr("NI Stems (Traktor, Mixxx)")});
  depth_ = add_combo(tr("Depth"), {tr("As the source"), tr("16-bit"), tr("24-bit"), tr("32-bit float")});
  bitrate_ = add_combo(tr("Bit rate"), {tr("Automatic")});
  for (const int rate : {96, 128, 160, 192, 256, 320}) bitrate_->addItem(tr("%1 kbit/s").arg(rate), rate);
  mp3_preset_ = add_combo(tr("MP3 effort"), {tr("0 (the most)"), "1", tr("2 (usual)"), "3", "4", "5", "6",
                                             "7", "8", tr("9 (the quickest)")});
  clip_mode_ =
      add_combo(tr("If too loud"), {tr("Turn all files down"), tr("Clip the peaks"), tr("Limit the peaks")});
  keep_video_ = new QCheckBox(tr("Keep a video's picture"));
  form_.add({}, keep_video_);
  connect(keep_video_, &QCheckBox::clicked, this, &ExportFields::changed);
}

void ExportFields::add_name_rows() {
  name_ = new QLineEdit;
  name_->setAccessibleName(tr("Name template"));
  connect(name_, &QLineEdit::textEdited, this, &ExportFields::changed);
  QPushButton* const insert = make_tool("add", tr("Insert a field"));
  connect(insert, &QPushButton::clicked, this, [this, insert] {
    QMenu menu(insert);
    for (const std::string_view field : kNameFields) menu.addAction('{' + to_qt(field) + '}');
    const QAction* const chosen = menu.exec(insert->mapToGlobal(insert->rect().bottomLeft()));
    if (chosen == nullptr) return;
    if (name_->text().isEmpty()) {
      name_->setText(name_->placeholderText());
      name_->setCursorPosition(static_cast<int>(name_->text().lastIndexOf('.')));
    }
    name_->insert(chosen->text());
  });
  form_.add(tr("Names"), make_panel(nullptr, row({name_, insert}, 4)));
  preview_ = make_paragraph();
  preview_->setAccessibleName(tr("Preview of the names"));
  preview_->setAlignment(Qt::AlignTop);
  preview_->setMinimumHeight(2 * preview_->fontMetrics().lineSpacing() + 2);
  form_.add({}, preview_);
}

void ExportFields::add_music_rows(Form& form) {
  music_ = new MusicFields(form, this);
  connect(music_, &MusicFields::changed, this, &ExportFields::changed);
  // Without the limiter, a song with sharp peaks could not reach the loudness.
  connect(music_, &MusicFields::loudness_switched_on, this, [this] {
    clip_mode_->setCurrentIndex(static_cast<int>(ClipMode::limit));
    emit changed();
  });
}

void ExportFields::set_stems(const StemLayout& layout) {
  if (std::exchange(layout_, layout) == layout) return;
  stems_ = layout.ids();
  qDeleteAll(stem_boxes_->findChildren<QCheckBox*>());
  lead_stem_->clear();
  for (int index = 0; index < std::ssize(stems_); ++index) {
    auto* const box = new QCheckBox(stem_label(stems_[index]).replace('&', "&&"));
    box->setChecked(!layout.is_parent(stems_[index]));
    connect(box, &QCheckBox::clicked, this, [this] { stems_chosen_ = true; });
    connect(box, &QCheckBox::clicked, this, &ExportFields::changed);
    static_cast<QGridLayout*>(stem_boxes_->layout())->addWidget(box, index / 2, index % 2);
    QWidget::setTabOrder(
        index == 0 ? static_cast<QWidget*>(content_) : stem_boxes_->findChildren<QCheckBox*>()[index - 1],
        box);
    lead_stem_->addItem(stem_label(stems_[index]));
  }
  const std::vector<std::string> vocals = layout.heads_of(Role::vocals);
  lead_stem_->setCurrentIndex(vocals.empty() ? 0 : *stem_index(stems_, vocals.front()));
}

void ExportFields::tick_stems(const std::vector<std::string>& stems) {
  const QList<QCheckBox*> boxes = stem_boxes_->findChildren<QCheckBox*>();
  for (int index = 0; index < boxes.size(); ++index)
    boxes[index]->setChecked(stem_index(stems, stems_[index]).has_value());
}

void ExportFields::set_options(const ExportOptions& options) {
  content_->setCurrentIndex(!options.mix_title.empty()   ? one_mix
                            : !options.two_stems.empty() ? two_stems
                                                         : each_stem);
  tick_stems(options.stems.empty() ? layout_.leaf_ids() : options.stems);
  if (const auto lead = stem_index(stems_, options.two_stems)) lead_stem_->setCurrentIndex(*lead);
  other_method_->setCurrentIndex(static_cast<int>(options.other_method));
  format_->setCurrentIndex(static_cast<int>(options.format));
  depth_->setCurrentIndex(options.depth ? static_cast<int>(*options.depth) + 1 : 0);
  bitrate_->setCurrentIndex(std::max(bitrate_->findData(options.bitrate.value_or(0)), 0));
  mp3_preset_->setCurrentIndex(options.mp3_preset);
  clip_mode_->setCurrentIndex(static_cast<int>(options.clip_mode));
  keep_video_->setChecked(options.keep_video);
  name_->setText(to_qt(options.name_template));
  if (music_ != nullptr) music_->set_options(options);
  show_rows();
}

bool ExportFields::is_ni_stems() const {
  return static_cast<AudioFormat>(format_->currentIndex()) == AudioFormat::stem;
}

bool ExportFields::is_mix() const {
  return !is_ni_stems() && content_->currentIndex() == one_mix;
}

void ExportFields::offer_video(bool offered) {
  video_offered_ = offered;
  show_rows();
}

ExportOptions ExportFields::options(const std::string& mix_title) const {
  ExportOptions options{.format = static_cast<AudioFormat>(format_->currentIndex()),
                        .mp3_preset = mp3_preset_->currentIndex(),
                        .clip_mode = static_cast<ClipMode>(clip_mode_->currentIndex()),
                        .other_method = static_cast<OtherMethod>(other_method_->currentIndex()),
                        .name_template = name_->text().toStdString(),
                        .names_show_change = true};
  if (music_ != nullptr) music_->add_to(options);
  if (!is_lossy(options.format) && depth_->currentIndex() > 0)
    options.depth = static_cast<SampleDepth>(depth_->currentIndex() - 1);
  if (is_lossy(options.format) && bitrate_->currentIndex() > 0)
    options.bitrate = bitrate_->currentData().toInt();
  if (is_ni_stems()) return options;
  options.keep_video = video_offered_ && keep_video_->isChecked();
  if (is_mix()) {
    options.mix_title = mix_title;
  } else if (content_->currentIndex() == two_stems) {
    options.two_stems = stems_.at(lead_stem_->currentIndex());
  } else {
    const QList<QCheckBox*> boxes = stem_boxes_->findChildren<QCheckBox*>();
    for (int index = 0; index < boxes.size(); ++index) {
      if (boxes[index]->isChecked()) options.stems.push_back(stems_[index]);
    }
    if (options.stems.empty()) throw Error(tr("tick at least one stem").toStdString());
    if (options.stems == layout_.leaf_ids()) options.stems.clear();
  }
  return options;
}

void ExportFields::show_rows() {
  const auto format = static_cast<AudioFormat>(format_->currentIndex());
  const int content = is_ni_stems() ? -1 : content_->currentIndex();
  content_->setEnabled(!is_ni_stems());
  form_.setRowVisible(stem_boxes_, content == each_stem);
  form_.setRowVisible(lead_stem_, content == two_stems);
  form_.setRowVisible(other_method_, content == two_stems);
  form_.setRowVisible(depth_, !is_lossy(format));
  form_.setRowVisible(bitrate_, is_lossy(format));
  form_.setRowVisible(mp3_preset_, format == AudioFormat::mp3);
  form_.setRowVisible(keep_video_, video_offered_ && !is_ni_stems());
  name_->setPlaceholderText(
      to_qt(ExportOptions{.format = format, .mix_title = is_mix() ? "mix" : ""}.template_text()));
}

bool ExportFields::show_preview(const std::function<std::vector<std::filesystem::path>()>& make_names) {
  try {
    const std::vector<std::filesystem::path> names = make_names();
    QStringList all;
    for (const std::filesystem::path& name : names) all << path_text(name);
    const QString first = preview_->fontMetrics().elidedText(all.first(), Qt::ElideMiddle, kPreviewWidth);
    preview_->setText(all.size() == 1 ? first : first + '\n' + tr("and %1 more").arg(all.size() - 1));
    preview_->setToolTip(plain_tooltip(all.join('\n')));
    set_role(preview_, "dim");
    return true;
  } catch (const Error& error) {
    preview_->setText(sentence(error.what()));
    preview_->setToolTip({});
    set_role(preview_, "error");
    return false;
  }
}

}  // namespace unbraid
