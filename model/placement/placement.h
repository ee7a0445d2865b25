#pragma once

#include <functional>
#include <optional>

#include "model/store/model_store.h"
#include "model/vulkan/device_list.h"

namespace unbraid {

/// Where networks that could run on a device do run. By default, that is the graphics card that a check has
/// found right and fastest for each, and otherwise the processor.
struct Placement {
  bool processor_only = false;
  /// Used whatever a check has found.
  std::optional<vulkan::DeviceInfo> device;
  /// Given a line for the user, on the thread that loads or computes. The networks keep it.
  std::function<void(const std::string& line)> on_notice;
};

/// Not a software driver, and able to run the kernels.
bool is_card(const vulkan::DeviceInfo& device);

/// The likeliest to be quick comes first.
std::vector<vulkan::DeviceInfo> graphics_cards();

/// The device of that number, or else the best that there is. Throws if it is missing or cannot be used.
vulkan::DeviceInfo find_device(std::optional<int> number = {});

/// As build_model(), on a device if `placement` says so. If that fails, then or later, the processor takes
/// over.
LoadedNetwork build_placed(const std::string& name, const ModelFile& file, const NetworkOptions& options,
                           const Placement& placement, const ArithmeticChooser& choose = kept_arithmetic);

/// Likewise for ModelStore::load_network() and ModelStore::load().
LoadedNetwork load_placed(const ModelStore& store, const PlannedNetwork& network, Precision precision,
                          const Placement& placement, const ArithmeticChooser& choose = kept_arithmetic);
Model load_placed(const ModelStore& store, const std::string& name, Precision precision,
                  const Placement& placement, const ArithmeticChooser& choose = kept_arithmetic);

/// Such as "kim on Radeon RX 7600, and drumsep on the processor". Empty if all of it runs on the processor.
std::string describe_places(const Model& model);

}  // namespace unbraid
