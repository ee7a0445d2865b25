#pragma once

#include <filesystem>

#include "model/store/catalogue.h"
#include "model/store/model.h"
#include "model/store/voice_encoder.h"
#include "model/weights/model_file.h"

namespace unbraid {

struct ImportedFile {
  std::string name;    // the catalogue's, or else the file's own
  ModelFile file;      // its tensors may be left in the file
  std::string notice;  // for the user, if anything had to be assumed
};

/// Opens a checkpoint, a safetensors file or a Core ML bundle, and builds no network. Its config is the YAML
/// at `config`; or else that of `published`, the entry whose file it is; or else its own; or else a YAML
/// beside it.
ImportedFile import_file(const std::filesystem::path& path, const std::filesystem::path& config,
                         const CatalogueEntry* published);

/// Throws unless the tensors match the config. Of a network with too many stems to run at once, it builds
/// one.
void check_buildable(const ModelFile& file);

struct ImportedModel {
  ModelFile file;
  LoadedNetwork model;  // which proves that the tensors match the config
  std::string notice;   // for the user, if anything had to be assumed
};

/// Imports a file and builds its network.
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
