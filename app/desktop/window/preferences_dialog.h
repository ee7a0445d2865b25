#pragma once

#include <QDialog>

#include "app/desktop/window/services.h"

namespace unbraid {

class Form;

/// Each change takes effect as it is made.
class PreferencesDialog final : public QDialog {
  Q_OBJECT

 public:
  PreferencesDialog(Services& services, QWidget* parent);

 signals:
  void audio_device_changed();

 private:
  void add_sound_rows(Form& form);
  void add_device_rows(Form& form);
  void add_separation_rows(Form& form);

  Services& services_;
};

}  // namespace unbraid
