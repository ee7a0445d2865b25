#include "model/placement/device_verdict.h"

#include "dsp/base/content_hash.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/user_folders.h"
#include "model/weights/json.h"

namespace unbraid {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceRun, agreement, seconds, processor_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceVerdict, device, driver_version, kernel_revision, exact, fast,
                                   failure)

bool DeviceVerdict::holds_for(const vulkan::DeviceInfo& now) const {
  return device == now.name && driver_version == now.driver_version &&
         kernel_revision == vulkan::kKernelRevision;
}

Precision DeviceVerdict::precision_for(Precision asked) const {
  return asked != Precision::exact && fast.agreement >= kLeastFastOnDevice ? Precision::fast
                                                                           : Precision::exact;
}

bool DeviceVerdict::is_right(Precision asked) const {
  // A card may have room only for `fast`. But if `exact` ran and was wrong, nothing of the driver is trusted.
  if (exact.seconds > 0) return exact.agreement >= kLeastExactOnDevice;
  return precision_for(asked) == Precision::fast;
}

bool DeviceVerdict::is_faster(Precision asked) const {
  const DeviceRun& on_device = precision_for(asked) == Precision::exact ? exact : fast;
  const DeviceRun& on_processor = asked == Precision::exact ? exact : fast;
  return on_device.seconds > 0 && on_device.seconds < on_processor.processor_seconds;
}

std::filesystem::path verdict_file(std::string_view hash) {
  // A model's file states its own hash, which could be any text.
  return cache_folder() / "devices" / concat(ContentHash().add(hash).hex(), ".json");
}

std::vector<DeviceVerdict> read_verdicts(const std::filesystem::path& file) {
  constexpr std::int64_t kMaxBytes = 256 << 10;
  try {
    return reading_json("the verdicts", [&] {
      const nlohmann::json json = parse_json(read_file(file, kMaxBytes));
      if (json.at("unbraid_devices") != kDeviceVerdictFormatVersion) throw Error("is of a newer format");
      return json.at("verdicts").get<std::vector<DeviceVerdict>>();
    });
  } catch (const Error&) {
    return {};
  }
}

void keep_verdict(const DeviceVerdict& verdict, const std::filesystem::path& file) {
  std::vector<DeviceVerdict> verdicts = read_verdicts(file);
  std::erase_if(verdicts, [&](const DeviceVerdict& old) { return old.device == verdict.device; });
  verdicts.push_back(verdict);
  const nlohmann::json json{{"unbraid_devices", kDeviceVerdictFormatVersion}, {"verdicts", verdicts}};
  write_file_atomically(file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace unbraid
