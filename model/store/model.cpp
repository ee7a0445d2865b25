#include "model/store/model.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/layers/model_file.h"
#include "model/masknet/masknet.h"
#include "model/scnet/scnet.h"
#include "model/store/embedded.h"

namespace unbraid {
namespace {

std::shared_ptr<const Network> build_network(const ModelFile& file, Precision precision) {
  if (file.architecture == masknet::kArchitecture)
    return std::make_shared<masknet::Masknet>(file.tensors, precision);
  if (file.architecture == scnet::kArchitecture) {
    return std::make_shared<scnet::Scnet>(scnet::Config::from_json(file.config), file.tensors, precision);
  }
  throw Error(
      concat("is not a separation model that this version can run (\"", printable(file.architecture), "\")"));
}

}  // namespace

Model build_model(std::string name, const ModelFile& file, Precision precision) {
  return {std::move(name), file.hash(), precision, build_network(file, precision)};
}

Model load_builtin_model(Precision precision) {
  return build_model(std::string(kBuiltinModel), to_model_file(read_safetensors(builtin_model_bytes())),
                     precision);
}

}  // namespace unbraid
