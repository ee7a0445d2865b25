#pragma once

#include "model/separation/network.h"
#include "model/vulkan/device_list.h"
#include "model/weights/model_file.h"

namespace unbraid::vulkan {

/// Whether networks of this architecture have kernels for a device.
bool can_run(std::string_view architecture);

/// A RoFormer whose weights stay on the device, with the STFT on the processor. In any precision but `exact`,
/// weights and hidden values are stored as float16. Throws an Error if the tensors do not match the config.
/// Both this and `separate` throw a DeviceError if the device fails, or cannot take the work.
std::shared_ptr<const Network> build_network(const DeviceInfo& device, const ModelFile& file,
                                             const NetworkOptions& options);

}  // namespace unbraid::vulkan
