#pragma once

#include <QWidget>

#include "app/desktop/window/export_fields.h"
#include "app/engine/queue/saved_queue.h"

class QDoubleSpinBox;

namespace unbraid {

/// The batch's settings: a preset, and under it every option that the preset fills in.
class BatchForm final : public QWidget {
  Q_OBJECT

 public:
  BatchForm();

  /// Each is a model's name and its title.
  void set_models(const QList<std::pair<QString, QString>>& models);
  std::string model() const;
  /// Those of the chosen model, once it has been loaded. The choices stay, as far as they can.
  void set_stems(const StemLayout& stems);
  const StemLayout& stems() const { return stems_; }
  /// The file whose names are previewed.
  void set_example(Origin example);

  void set_settings(const QueueSettings& settings);
  /// None while the choices do not fit together; the preview says why.
  const std::optional<QueueSettings>& settings() const { return settings_; }

 signals:
  void model_changed();
  void changed();

 private:
  void add_processing_rows();
  void apply_preset(int preset);
  QueueSettings read() const;
  void check();

  Form* form_;
  ExportFields* fields_;
  StemLayout stems_;
  Origin example_;
  std::optional<QueueSettings> settings_;
  QComboBox* preset_;
  QComboBox* model_;
  QComboBox* mix_;
  QLineEdit* gains_;
  FolderField* folder_;
  QCheckBox* beside_;
  QCheckBox* overwrite_;
  QLabel* video_note_ = nullptr;
  QDoubleSpinBox* speed_ = nullptr;
  QDoubleSpinBox* key_ = nullptr;
  QLineEdit* start_ = nullptr;
  QLineEdit* end_ = nullptr;
  QDoubleSpinBox* shifts_ = nullptr;
  QDoubleSpinBox* overlap_ = nullptr;
};

}  // namespace unbraid
