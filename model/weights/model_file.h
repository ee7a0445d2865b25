#pragma once

#include <filesystem>

#include "model/weights/safetensors.h"

namespace unbraid {

constexpr int kModelFormatVersion = 1;

/// Everything that a network is built from. On disk it is a safetensors file, whose metadata holds
/// `unbraid_model` (the format's version), `architecture` and `config`.
struct ModelFile {
  std::string architecture;  // empty if the file did not say
  std::string config;        // JSON, for the architecture to read
  NamedTensors tensors;

  /// Of the architecture, the config and the tensors.
  std::string hash() const;
};

/// Throws if the file is of a newer format.
ModelFile to_model_file(Safetensors contents);

ModelFile read_model_file(const std::filesystem::path& path);
/// The same with no tensors, which is quick.
ModelFile read_model_header(const std::filesystem::path& path);
void write_model_file(const ModelFile& model, const std::filesystem::path& path);

}  // namespace unbraid
