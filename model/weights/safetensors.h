#pragma once

#include "dsp/os/file.h"
#include "model/weights/named_tensors.h"

namespace unbraid {

using SafetensorsMetadata = std::map<std::string, std::string, std::less<>>;

struct Safetensors {
  SafetensorsMetadata metadata;
  NamedTensors tensors;  // those of a float type; counters and the like are left out
};

// A failure gives the cause, and leaves it to the caller to name the file.

/// Checks the header, and leaves the tensors in the file.
Safetensors open_safetensors(File file);

Safetensors read_safetensors(const File& file);
Safetensors read_safetensors(std::string_view bytes);

/// Reads no tensor.
SafetensorsMetadata read_safetensors_metadata(const File& file);

/// Holds one tensor at a time. One that was left in a file of 16-bit values stays 16 bits wide, and the rest
/// become float32.
void write_safetensors(const std::map<std::string, std::string>& metadata, const NamedTensors& tensors,
                       File& file);

}  // namespace unbraid
