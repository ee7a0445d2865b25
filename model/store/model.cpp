#include "model/store/model.h"

#include "dsp/base/text.h"
#include "model/store/embedded.h"
#include "model/store/families.h"
#include "model/weights/model_file.h"

namespace unbraid {

LoadedNetwork build_model(std::string name, const ModelFile& file, const NetworkOptions& options) {
  const Family& family = family_of(file.architecture);
  const std::string hash = family.revision == 1 ? file.hash() : concat(file.hash(), '-', family.revision);
  return {std::move(name), hash, options.precision, family.build(file, options)};
}

LoadedNetwork build_model(std::string name, const ModelFile& file, Precision precision) {
  return build_model(std::move(name), file, NetworkOptions{.precision = precision});
}

ModelFile builtin_model_file() {
  return to_model_file(read_safetensors(builtin_model_bytes()));
}

LoadedNetwork load_builtin_model(Precision precision) {
  return build_model(std::string(kBuiltinModel), builtin_model_file(), precision);
}

}  // namespace unbraid
