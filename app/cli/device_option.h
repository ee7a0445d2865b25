#pragma once

#include "app/cli/output.h"
#include "model/placement/device_check.h"

namespace unbraid::cli {

/// What -d asks for.
class DeviceOption {
 public:
  void add_to(Arguments& arguments, const std::string& help);

  /// Finds the device, and throws if it was asked for by name and is missing. `output` must outlive any
  /// network that is loaded with the result.
  Placement placement(Output& output) const;

 private:
  enum class Wish { proven, processor, vulkan, best };

  void parse(const std::string& value);

  Wish wish_ = Wish::proven;
  std::string word_;
  std::optional<int> number_;
};

/// Says where the model runs, unless that is on the processor and nothing else was asked for.
void report_places(const Model& model, const Placement& placement, Output& output);

void report_device_check(const DeviceCheck& check, Output& output);

}  // namespace unbraid::cli
