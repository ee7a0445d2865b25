#pragma once

#include <QObject>
#include <array>

#include "app/engine/export/export_options.h"
#include "ui/form.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;

namespace unbraid {

/// The rows of ExportFields that have to do with beats, key and loudness.
class MusicFields final : public QObject {
  Q_OBJECT

 public:
  MusicFields(Form& form, QObject* owner);

  void set_options(const ExportOptions& options);
  void add_to(ExportOptions& options) const;

 signals:
  void changed();
  void loudness_switched_on();

 private:
  /// A number that counts only while its box is ticked.
  struct Target {
    QCheckBox* wanted = nullptr;
    QDoubleSpinBox* number = nullptr;

    std::optional<double> value() const;
    void show(std::optional<double> value) const;
  };

  QComboBox* add_combo(const QString& label, const QString& name, const QStringList& items);
  QCheckBox* make_box(const QString& text);
  Target add_target(const QString& label, const QString& name, QDoubleSpinBox* number, double usual);

  Form& form_;
  QComboBox* click_;
  QComboBox* count_in_;
  QComboBox* key_;
  Target tempo_;
  Target loudness_;
  QCheckBox* tags_;
  std::array<QCheckBox*, kSessionFormatNames.size()> sessions_{};
};

}  // namespace unbraid
