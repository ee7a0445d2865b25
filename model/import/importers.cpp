#include "model/import/importers.h"

#include <algorithm>
#include <array>

#include "model/htdemucs/config.h"
#include "model/import/htdemucs_import.h"
#include "model/import/mdx23c_import.h"
#include "model/import/roformer_import.h"
#include "model/import/scnet_yaml.h"
#include "model/masknet/masknet.h"
#include "model/mdx23c/config.h"
#include "model/roformer/config.h"
#include "model/scnet/config.h"

namespace unbraid {
namespace {

bool is_masknet(const NamedTensors& tensors) {
  return tensors.contains("encode_fine.0.weight");
}

ImportedConfig refuse_masknet_config(const ConfigSources& /*sources*/) {
  throw Error(
      "a network of the built-in kind takes no YAML, and must be the file that its training exported");
}

constexpr std::array kImporters{
    Importer{.architecture = masknet::kArchitecture,
             .title = "the built-in network",
             .recognises = &is_masknet,
             .read_config = &refuse_masknet_config},
    Importer{.architecture = scnet::kArchitecture,
             .title = "SCNet",
             .recognises = &is_scnet,
             .read_config = &read_scnet_config},
    Importer{.architecture = roformer::kBandSplitArchitecture,
             .title = "BS-RoFormer",
             .recognises = &is_bs_roformer,
             .read_config = &read_roformer_config},
    Importer{.architecture = roformer::kMelBandArchitecture,
             .title = "Mel-Band RoFormer",
             .recognises = &is_mel_band_roformer,
             .read_config = &read_roformer_config},
    Importer{.architecture = htdemucs::kArchitecture,
             .title = "HTDemucs",
             .recognises = &is_htdemucs,
             .read_config = &read_htdemucs_config},
    Importer{.architecture = mdx23c::kArchitecture,
             .title = "MDX23C",
             .recognises = &is_mdx23c,
             .read_config = &read_mdx23c_config},
};

/// A family that people bring and that Unbraid does not run, and how the names of its tensors start.
struct OtherFamily {
  std::string_view title;
  std::string_view prefix;
};

constexpr std::array kOtherFamilies{
    OtherFamily{"a Hybrid Demucs (Demucs v3) model", "tencoder.0.conv."},
    OtherFamily{"a Demucs v1 or v2 model", "encoder.0.0.weight"},
    OtherFamily{"a Conv-TasNet model", "encoder.conv1d_U."},
    OtherFamily{"one of UVR's VR models", "stg1_low_band_net."},
    OtherFamily{"an Open-Unmix model", "input_mean"},
    OtherFamily{"a BandIt model", "band_split.norm_fc_modules."},
    OtherFamily{"a BandIt model", "bsrnn."},
    OtherFamily{"an Apollo model", "BN.0."},
    OtherFamily{"a segmentation U-Net", "unet_model."},
    OtherFamily{"a Swin UperNet model", "swin_upernet_model."},
    OtherFamily{"a Beat This! model, for `unbraid analyse`", "task_heads."},
    OtherFamily{"a voice encoder", "style_encoder."},
    OtherFamily{"a StyleTTS 2 model", "bert."},
};

}  // namespace

const Yaml& ConfigSources::needed_yaml() const {
  if (yaml == nullptr) throw Error("its tensors do not say how to run it; give its YAML with --config");
  return *yaml;
}

const Importer& importer_for(const NamedTensors& tensors) {
  std::vector<std::string_view> titles;
  for (const Importer& importer : kImporters) {
    if (importer.recognises(tensors)) return importer;
    if (importer.architecture != masknet::kArchitecture) titles.push_back(importer.title);
  }
  std::string_view what = "a network of an unknown family";
  const auto* const other = std::ranges::find_if(
      kOtherFamilies, [&](const OtherFamily& family) { return has_prefix(tensors, family.prefix); });
  if (other != kOtherFamilies.end()) what = other->title;
  throw Error(concat("is ", what, ", which is not supported; Unbraid separates with ", join(titles, ", ")));
}

}  // namespace unbraid
