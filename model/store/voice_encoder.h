#pragma once

#include <memory>
#include <string>

#include "model/style/style_encoder.h"
#include "model/weights/model_file.h"

namespace unbraid {

/// A voice encoder, ready to run.
struct VoiceEncoder {
  std::string name;
  std::string hash;  // of the weights; vectors are comparable only if theirs are equal
  std::shared_ptr<const style::StyleEncoder> network;
};

ModelFile encoder_file(NamedTensors tensors);

/// Checks every tensor, and packs the weights.
VoiceEncoder build_encoder(std::string name, const ModelFile& file);

VoiceEncoder load_builtin_encoder();

}  // namespace unbraid
