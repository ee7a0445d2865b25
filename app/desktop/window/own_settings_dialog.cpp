#include "app/desktop/window/own_settings_dialog.h"

#include <QCoreApplication>
#include <QLineEdit>

#include "app/desktop/window/dialogs.h"
#include "dsp/base/error.h"
#include "ui/controls.h"
#include "ui/form.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

class OwnSettingsDialog final : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(OwnSettingsDialog)

 public:
  OwnSettingsDialog(QWidget* parent, StemLayout stems, const OwnSettings& current)
      : QDialog(parent), stems_(std::move(stems)) {
    list_keys(current.semitones);
    list_mixes(to_qt(current.mix));
    form_->add(tr("Key"), key_);
    form_->add(tr("Mix"), mix_);
    form_->add(tr("Gains"), gains_);
    form_->add({}, problem_);
    QPushButton* const cancel = make_button(tr("Cancel"));
    lay_out_dialog(*this, tr("Key and Mix"), form_, {cancel, accept_}, 360);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(accept_, &QPushButton::clicked, this, &QDialog::accept);
    connect(mix_, &QComboBox::activated, this, [this] { check(); });
    connect(gains_, &QLineEdit::textEdited, this, [this] { check(); });
    check();
    key_->setFocus();
  }

  OwnSettings settings() const {
    const QVariant key = key_->currentData();
    return {
        .semitones = key.isValid() ? std::optional(key.toDouble()) : std::nullopt,
        .mix = (has_own_gains() ? gains_->text().trimmed() : mix_->currentData().toString()).toStdString()};
  }

 private:
  void list_keys(std::optional<double> current) {
    constexpr int kOctave = 12;
    for (int semitones = kOctave; semitones >= -kOctave; --semitones) {
      if (semitones == 0) key_->addItem(tr("As the batch"));
      key_->addItem(semitones == 0 ? tr("As recorded") : tr("%1 st").arg(signed_text(semitones)),
                    static_cast<double>(semitones));
    }
    const int found = current ? key_->findData(*current) : -1;
    key_->setCurrentIndex(found >= 0 ? found : kOctave);
  }

  void list_mixes(const QString& current) {
    mix_->addItem(tr("As the batch"), "");
    for (const MixPreset& preset : mix_presets(stems_))
      mix_->addItem(preset_label(preset), to_qt(preset.name));
    mix_->addItem(tr("Gains of my own"));
    const int found = current.isEmpty() ? 0 : mix_->findData(current);
    mix_->setCurrentIndex(found >= 0 ? found : mix_->count() - 1);
    gains_->setAccessibleName(tr("Their gains in dB"));
    gains_->setPlaceholderText("vocals=-12, drums=+3");
    if (found < 0) gains_->setText(current);
  }

  bool has_own_gains() const { return mix_->currentIndex() == mix_->count() - 1; }

  void check() {
    problem_->clear();
    try {
      if (const std::string mix = settings().mix; !mix.empty()) parse_mix(mix, stems_);
    } catch (const Error& error) {
      problem_->setText(sentence(error.what()));
    }
    form_->setRowVisible(gains_, has_own_gains());
    form_->setRowVisible(problem_, !problem_->text().isEmpty());
    accept_->setEnabled(problem_->text().isEmpty());
  }

  StemLayout stems_;
  Form* form_ = new Form;
  QComboBox* key_ = make_combo(tr("Their key"));
  QComboBox* mix_ = make_combo(tr("Their mix"));
  QLineEdit* gains_ = new QLineEdit;
  QLabel* problem_ = make_paragraph({}, "error");
  QPushButton* accept_ = make_button(tr("OK"));
};

}  // namespace

std::optional<OwnSettings> ask_for_own_settings(QWidget* parent, const StemLayout& stems,
                                                const OwnSettings& current) {
  OwnSettingsDialog dialog(parent, stems, current);
  return dialog.exec() == QDialog::Accepted ? std::optional(dialog.settings()) : std::nullopt;
}

QString own_mix_label(const std::string& mix, const StemLayout& stems) {
  if (mix.empty()) return {};
  const std::vector<MixPreset> presets = mix_presets(stems);
  const auto found = std::ranges::find(presets, mix, &MixPreset::name);
  return found == presets.end() ? to_qt(mix) : preset_label(*found);
}

}  // namespace unbraid
