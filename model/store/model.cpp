#include "model/store/model.h"

#include "dsp/base/text.h"
#include "model/store/arithmetic_trial.h"
#include "model/store/embedded.h"
#include "model/store/families.h"
#include "model/weights/model_file.h"

namespace unbraid {

Precision kept_arithmetic(const std::string& /*name*/, const std::string& hash, const ModelFile& /*file*/) {
  return stored_trial(hash).choice().value_or(Precision::int16);
}

std::string network_hash(const ModelFile& file) {
  const int revision = family_of(file.architecture).revision;
  return revision == 1 ? file.hash() : concat(file.hash(), '-', revision);
}

LoadedNetwork build_model(std::string name, const ModelFile& file, const NetworkOptions& options,
                          const ArithmeticChooser& choose) {
  const std::string hash = network_hash(file);
  NetworkOptions chosen = options;
  if (options.precision == Precision::fast)
    chosen.precision = choose ? choose(name, hash, file) : Precision::int16;
  return {.name = std::move(name),
          .hash = hash,
          .precision = options.precision,
          .network = family_of(file.architecture).build(file, chosen),
          .arithmetic = chosen.precision};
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
