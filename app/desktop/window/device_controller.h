#pragma once

#include "app/desktop/window/services.h"
#include "app/desktop/window/session.h"

class QPushButton;

namespace unbraid {

class NoticeArea;

/// Shows what runs on a graphics card, and passes on the notices of devices.
class DeviceController final : public QObject {
  Q_OBJECT

 public:
  /// It adds a button to the end of `header`, which shows while a model is on a device.
  DeviceController(Services& services, const Session& session, QWidget& header, NoticeArea& notices);

 signals:
  void preferences_requested();
  /// The open song's stems are not finished, and its model may now run somewhere else.
  void reload_wanted(const std::string& model);

 private:
  void show_places();

  Services& services_;
  const Session& session_;
  QPushButton* badge_;
};

}  // namespace unbraid
