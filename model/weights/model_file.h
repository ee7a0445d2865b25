#pragma once

#include <filesystem>

#include "model/weights/safetensors.h"

namespace unbraid {

constexpr int kModelFormatVersion = 1;

/// Everything that a network is built from. On disk it is a safetensors file, whose metadata holds
/// `unbraid_model` (the format's version), `architecture`, `config` and, in newer files, `hash`.
struct ModelFile {
  std::string architecture;  // empty if the file did not say
  std::string config;        // JSON, for the architecture to read
  NamedTensors tensors;
  /// What hash() gives, if that is known without reading every tensor. Whoever changes the rest clears it.
  std::string known_hash;

  /// Of the architecture, the config and the tensors as float32.
  std::string hash() const;
};

/// Throws if the file is of a newer format.
ModelFile to_model_file(Safetensors contents);

/// Leaves the tensors in the file, and trusts the hash that was written with them.
ModelFile open_model_file(const std::filesystem::path& path);
/// Holds every tensor in memory.
ModelFile read_model_file(const std::filesystem::path& path);
/// Has no tensors, which is quick. `known_hash` is set if the file has one.
ModelFile read_model_header(const std::filesystem::path& path);
/// Holds one tensor at a time.
void write_model_file(const ModelFile& model, const std::filesystem::path& path);

}  // namespace unbraid
