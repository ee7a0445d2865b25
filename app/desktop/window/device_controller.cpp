#include "app/desktop/window/device_controller.h"

#include "ui/controls.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {

DeviceController::DeviceController(Services& services, const Session& session, QWidget& header,
                                   NoticeArea& notices)
    : services_(services), session_(session), badge_(make_button(tr("GPU"), "compact")) {
  header.layout()->addWidget(badge_);
  badge_->hide();
  connect(badge_, &QPushButton::clicked, this, &DeviceController::preferences_requested);
  connect(&session, &Session::track_changed, this, &DeviceController::show_places);

  const DeviceChoice* const choice = &services.devices;
  connect(choice, &DeviceChoice::model_loaded, this, &DeviceController::show_places, Qt::QueuedConnection);
  const auto show_notice = [this, &notices](const QString& line) {
    notices.post("device", {Notice::Kind::warning, line + '.'});
    show_places();
  };
  connect(choice, &DeviceChoice::notice, this, show_notice, Qt::QueuedConnection);
  connect(choice, &DeviceChoice::changed, this, [this] {
    const std::shared_ptr<Track>& track = session_.track();
    if (track && track->progress() < 1) emit reload_wanted(track->model().name);
  });
}

void DeviceController::show_places() {
  QStringList places{to_qt(describe_places(services_.latest_model()))};
  if (session_.track()) places.prepend(to_qt(describe_places(session_.track()->model())));
  places.removeAll(QString());
  places.removeDuplicates();
  const QString text = tr("Running %1").arg(places.join("; "));
  badge_->setToolTip(plain_tooltip(text));
  badge_->setAccessibleDescription(text);
  badge_->setVisible(!places.isEmpty());
}

}  // namespace unbraid
