#include "app/desktop/window/device_choice.h"

#include "ui/text_format.h"

namespace unbraid {

void DeviceChoice::choose(const QString& choice) {
  {
    const std::lock_guard lock(mutex_);
    choice_ = choice.toStdString();
    is_known_missing_ = false;
  }
  emit changed();
}

Placement DeviceChoice::placement() {
  const std::lock_guard lock(mutex_);
  Placement placement{.processor_only = choice_ == kProcessor,
                      .on_notice = [this](const std::string& line) { emit notice(to_qt(line)); }};
  if (choice_.empty() || placement.processor_only) return placement;
  for (const vulkan::DeviceInfo& device : vulkan::list_devices()) {
    if (device.name == choice_ && !placement.device) placement.device = device;
  }
  if (!placement.device && !std::exchange(is_known_missing_, true))
    emit notice(tr("%1 was not found, so models run where their checks say").arg(to_qt(choice_)));
  return placement;
}

}  // namespace unbraid
