#include "model/store/model.h"

#include "model/store/embedded.h"
#include "model/store/families.h"
#include "model/weights/model_file.h"

namespace unbraid {

Model build_model(std::string name, const ModelFile& file, Precision precision) {
  return {std::move(name), file.hash(), precision,
          family_of(file.architecture).build(file, {.precision = precision})};
}

Model load_builtin_model(Precision precision) {
  return build_model(std::string(kBuiltinModel), to_model_file(read_safetensors(builtin_model_bytes())),
                     precision);
}

}  // namespace unbraid
