#pragma once

#include <filesystem>

#include "model/store/catalogue.h"
#include "model/store/model.h"
#include "model/store/voice_encoder.h"
#include "model/weights/model_file.h"

namespace unbraid {

struct ImportedModel {
  ModelFile file;
  Model model;         // which proves that the tensors match the config
  std::string notice;  // for the user, if anything had to be assumed
};

/// Reads a checkpoint, a safetensors file or a Core ML bundle, told apart by content. Its config is the YAML
/// at `config`; or else its own, or the catalogue's if it is a published file, or SCNet small's.
ImportedModel import_model(const std::filesystem::path& path, const std::filesystem::path& config,
                           const Catalogue& catalogue, Precision precision = kDefaultPrecision);

struct ImportedEncoder {
  ModelFile file;
  VoiceEncoder encoder;
};

/// Reads a voice encoder from any of the same three formats.
ImportedEncoder import_encoder(const std::filesystem::path& path);

/// The entry of which this is the published file, or null.
const CatalogueEntry* published_as(const std::filesystem::path& path, const Catalogue& catalogue);

}  // namespace unbraid
