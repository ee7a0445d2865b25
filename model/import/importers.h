#pragma once

#include <nlohmann/json.hpp>

#include "model/import/yaml.h"
#include "model/weights/named_tensors.h"

namespace unbraid {

/// Whatever came with a file's weights that could say how to run them.
struct ConfigSources {
  const NamedTensors& tensors;
  /// The YAML that the user gave or that lies beside the file. Null if there is none.
  const Yaml* yaml = nullptr;
  /// In a file of Demucs's, the network's class, such as "demucs.htdemucs.HTDemucs", and its keywords. There,
  /// a tuple is an array, None is null, and a fraction has `_type`, `numerator` and `denominator`.
  std::string class_name;
  nlohmann::json keywords;

  /// Throws, saying how to give one, if there is none.
  const Yaml& needed_yaml() const;
};

struct ImportedConfig {
  std::string json;    // as a model file carries it
  std::string notice;  // for the user, if anything had to be assumed
};

/// How the published files of one family of networks are read.
struct Importer {
  std::string_view architecture;  // as a model file names it
  std::string_view title;         // as people do
  /// Goes by the tensors' names and shapes.
  bool (*recognises)(const NamedTensors& tensors) = nullptr;
  /// Throws the cause if the config is not valid, or describes a variant that cannot be run.
  ImportedConfig (*read_config)(const ConfigSources& sources) = nullptr;
};

/// Throws if the tensors are of no family that can be run, with the family's name if that is known.
const Importer& importer_for(const NamedTensors& tensors);

}  // namespace unbraid
