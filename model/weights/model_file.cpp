#include "model/weights/model_file.h"

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"

namespace unbraid {
namespace {

ModelFile with_written_hash(Safetensors contents) {
  std::string hash = contents.metadata["hash"];
  ModelFile file = to_model_file(std::move(contents));
  // It becomes part of the names of files.
  if (hash.size() == 32 && hash.find_first_not_of("0123456789abcdef") == std::string::npos)
    file.known_hash = std::move(hash);
  return file;
}

}  // namespace

std::string ModelFile::hash() const {
  if (!known_hash.empty()) return known_hash;
  ContentHash hash;
  hash.add(architecture).add(config);
  for (const auto& [name, tensor] : tensors) {
    const std::vector<float> values = tensor.read();
    hash.add(name).add(describe(tensor.shape)).add(std::as_bytes(std::span(values)));
  }
  return hash.hex();
}

ModelFile to_model_file(Safetensors contents) {
  const std::string& version = contents.metadata["unbraid_model"];
  if (!version.empty() && version != concat(kModelFormatVersion)) {
    throw Error(concat("is a model of format ", printable(version), ", which needs a newer Unbraid"));
  }
  // The training recipe writes a config alone, and trains one architecture.
  if (version.empty())
    contents.metadata["architecture"] = contents.tensors.contains("encode_fine.0.weight") ? "masknet" : "";
  return {contents.metadata["architecture"], contents.metadata["config"], std::move(contents.tensors)};
}

ModelFile open_model_file(const std::filesystem::path& path) {
  File file = File::open_to_read(path);
  return naming_file(path, [&] { return with_written_hash(open_safetensors(std::move(file))); });
}

ModelFile read_model_file(const std::filesystem::path& path) {
  const File file = File::open_to_read(path);
  return naming_file(path, [&] { return to_model_file(read_safetensors(file)); });
}

ModelFile read_model_header(const std::filesystem::path& path) {
  const File file = File::open_to_read(path);
  return naming_file(path, [&] { return with_written_hash({.metadata = read_safetensors_metadata(file)}); });
}

void write_model_file(const ModelFile& model, const std::filesystem::path& path) {
  AtomicFile file(path);
  write_safetensors({{"unbraid_model", concat(kModelFormatVersion)},
                     {"architecture", model.architecture},
                     {"config", model.config},
                     {"hash", model.hash()}},
                    model.tensors, file.draft());
  file.commit();
}

}  // namespace unbraid
