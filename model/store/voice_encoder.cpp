#include "model/store/voice_encoder.h"

#include "dsp/base/error.h"
#include "model/store/catalogue.h"
#include "model/store/embedded.h"
#include "model/store/model.h"

namespace unbraid {

ModelFile encoder_file(NamedTensors tensors) {
  return {std::string(kEncoderArchitecture), "{}", std::move(tensors)};
}

VoiceEncoder build_encoder(std::string name, const ModelFile& file) {
  if (file.architecture != kEncoderArchitecture || file.tensors.empty())
    throw Error("is not a voice encoder");
  return {std::move(name), file.hash(), std::make_shared<style::StyleEncoder>(file.tensors)};
}

VoiceEncoder load_builtin_encoder() {
  return build_encoder(std::string(kBuiltinModel),
                       encoder_file(read_safetensors(builtin_encoder_bytes()).tensors));
}

}  // namespace unbraid
