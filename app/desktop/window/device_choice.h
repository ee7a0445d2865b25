#pragma once

#include <QObject>
#include <mutex>

#include "model/placement/placement.h"

namespace unbraid {

/// The preference for where RoFormers run, in a form that any thread may ask for.
class DeviceChoice final : public QObject {
  Q_OBJECT

 public:
  /// In place of a device's name.
  static constexpr const char* kProcessor = "cpu";

  /// A device's name, kProcessor, or nothing to go by the checks.
  explicit DeviceChoice(const QString& choice) : choice_(choice.toStdString()) {}

  void choose(const QString& choice);

  /// If the chosen device is missing, it gives a notice and goes by the checks.
  Placement placement();

 signals:
  // On any thread.
  /// A model that is loaded from now on may run somewhere else.
  void changed();
  void model_loaded();
  void notice(const QString& line);

 private:
  std::mutex mutex_;
  std::string choice_;
  bool is_known_missing_ = false;
};

}  // namespace unbraid
