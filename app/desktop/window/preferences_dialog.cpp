#include "app/desktop/window/preferences_dialog.h"

#include <QCheckBox>

#include "app/desktop/device/audio_output.h"
#include "app/desktop/window/dialogs.h"
#include "dsp/os/cpu.h"
#include "ui/controls.h"
#include "ui/form.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {

PreferencesDialog::PreferencesDialog(Services& services, QWidget* parent)
    : QDialog(parent), services_(services) {
  Preferences& preferences = services.preferences;
  QComboBox* const look = make_combo(tr("Theme"));
  look->addItems({tr("Dark"), tr("Light")});
  look->setCurrentIndex(preferences.dark ? 0 : 1);
  connect(look, &QComboBox::activated, this,
          [&preferences](int index) { apply_theme(preferences.dark = index == 0); });
  auto* const drag_folder = new FolderField(tr("Folder for dragged files"));
  drag_folder->set_folder(preferences.drag_folder);
  connect(drag_folder, &FolderField::changed, this, [&preferences, drag_folder] {
    if (!drag_folder->folder().empty()) preferences.drag_folder = drag_folder->folder();
  });

  auto* const form = new Form;
  form->add_caption(tr("LOOK"));
  form->add(tr("Theme"), look);
  add_sound_rows(*form);
  add_separation_rows(*form);
  form->add_caption(tr("DRAGGED FILES"));
  form->add(tr("Folder"), drag_folder);
  form->add({}, make_label(tr("A DAW links to these files, so they are kept."), "dim"));
  QPushButton* const done = make_button(tr("Done"));
  lay_out_dialog(*this, tr("Preferences"), form, {done}, 440);
  connect(done, &QPushButton::clicked, this, &QDialog::accept);
  connect(this, &QDialog::finished, this, [&preferences] { preferences.save(); });
}

void PreferencesDialog::add_sound_rows(Form& form) {
  Preferences& preferences = services_.preferences;
  QComboBox* const device = make_combo(tr("Audio device"));
  device->addItem(tr("The system's default"), QString());
  for (const std::string& name : AudioOutput::device_names()) device->addItem(to_qt(name), to_qt(name));
  device->setCurrentIndex(std::max(device->findData(preferences.audio_device), 0));
  connect(device, &QComboBox::activated, this, [this, &preferences, device] {
    preferences.audio_device = device->currentData().toString();
    emit audio_device_changed();
  });
  auto* const play = new QCheckBox(tr("Play a song as soon as it opens"));
  play->setChecked(preferences.play_on_open);
  connect(play, &QCheckBox::toggled, this, [&preferences](bool on) { preferences.play_on_open = on; });
  form.add_caption(tr("SOUND"));
  form.add(tr("Device"), device);
  form.add({}, play);
}

void PreferencesDialog::add_device_rows(Form& form) {
  QString& chosen = services_.preferences.separation_device;
  QComboBox* const device = make_combo(tr("Where RoFormers run"));
  device->addItem(tr("Automatic"), QString());
  device->addItem(tr("The processor"), QString(DeviceChoice::kProcessor));
  for (const vulkan::DeviceInfo& info : vulkan::list_devices()) {
    const QString name = to_qt(info.name);
    if (info.problem.empty()) device->addItem(is_card(info) ? name : tr("%1, in software").arg(name), name);
  }
  if (!chosen.isEmpty() && device->findData(chosen) < 0)
    device->addItem(tr("%1, not found").arg(chosen), chosen);
  device->setCurrentIndex(std::max(device->findData(chosen), 0));
  connect(device, &QComboBox::activated, this, [this, &chosen, device] {
    chosen = device->currentData().toString();
    services_.devices.choose(chosen);
  });
  form.add(tr("RoFormers on"), device);
  form.add({}, make_paragraph(
                   tr("Automatic uses a graphics card once Check, on the Models page, has found it right "
                      "and faster for that model.")));
}

void PreferencesDialog::add_separation_rows(Form& form) {
  Preferences& preferences = services_.preferences;
  QDoubleSpinBox* const threads = make_number(tr("Threads"), 0, kMaxWindowThreads, 0);
  threads->setSpecialValueText(tr("All %1").arg(usable_cores()));
  threads->setValue(preferences.threads);
  connect(threads, &QDoubleSpinBox::valueChanged, this,
          [&preferences](double count) { preferences.threads = static_cast<int>(count); });
  QDoubleSpinBox* const limit = make_number(tr("Size of the cache"), 1, kMaxCacheGigabytes, 0, tr(" GB"));
  limit->setValue(preferences.cache_gigabytes);
  connect(limit, &QDoubleSpinBox::valueChanged, this,
          [&preferences](double size) { preferences.cache_gigabytes = static_cast<int>(size); });
  for (QDoubleSpinBox* const number : {threads, limit}) number->setFixedWidth(100);
  QLabel* const used = make_label({}, "dim");
  const auto show_use = [this, used] {
    used->setText(tr("%1 in use").arg(bytes_text(services_.cache().bytes_used())));
  };
  show_use();
  QPushButton* const clear = make_button(tr("Clear"));
  clear->setToolTip(tr("Removes the cached stems of every song that is not open"));
  connect(clear, &QPushButton::clicked, this, [this, show_use] {
    services_.cache().shrink_to(0);
    show_use();
  });
  form.add_caption(tr("SEPARATION"));
  add_device_rows(form);
  form.add(tr("Threads"),
           make_panel(nullptr, row({threads, make_label(tr("From the next launch"), "dim"), Stretch{}}, 10)));
  form.add(tr("Stem cache"), make_panel(nullptr, row({limit, used, Stretch{}, clear}, 10)));
}

}  // namespace unbraid
