#include "model/store/families.h"

#include <algorithm>
#include <array>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/htdemucs/htdemucs.h"
#include "model/masknet/masknet.h"
#include "model/mdx23c/mdx23c.h"
#include "model/roformer/roformer.h"
#include "model/scnet/scnet.h"

namespace unbraid {
namespace {

using SharedNetwork = std::shared_ptr<const Network>;

NetworkInfo describe_roformer(std::string_view config) {
  return describe(roformer::Config::from_json(config));
}

template <roformer::Kind kKind>
SharedNetwork build_roformer(const ModelFile& file, const NetworkOptions& options) {
  return std::make_shared<roformer::Roformer>(kKind, roformer::Config::from_json(file.config), file.tensors,
                                              options);
}

constexpr std::array kFamilies{
    Family{.architecture = masknet::kArchitecture,
           .describe = [](std::string_view) { return masknet::describe(); },
           .build = [](const ModelFile& file, const NetworkOptions& options) -> SharedNetwork {
             return std::make_shared<masknet::Masknet>(file.tensors, options.precision);
           }},
    Family{.architecture = scnet::kArchitecture,
           .describe = [](std::string_view config) { return describe(scnet::Config::from_json(config)); },
           .build = [](const ModelFile& file, const NetworkOptions& options) -> SharedNetwork {
             const auto config = scnet::Config::from_json(file.config);
             return std::make_shared<scnet::Scnet>(config, file.tensors, options.precision);
           }},
    Family{.architecture = roformer::kBandSplitArchitecture,
           .describe = &describe_roformer,
           .build = &build_roformer<roformer::Kind::band_split>},
    Family{.architecture = roformer::kMelBandArchitecture,
           .describe = &describe_roformer,
           .build = &build_roformer<roformer::Kind::mel_band>},
    Family{.architecture = htdemucs::kArchitecture,
           .describe = [](std::string_view config) { return describe(htdemucs::Config::from_json(config)); },
           .build = [](const ModelFile& file, const NetworkOptions& options) -> SharedNetwork {
             return std::make_shared<htdemucs::Htdemucs>(htdemucs::Config::from_json(file.config),
                                                         file.tensors, options);
           }},
    Family{.architecture = mdx23c::kArchitecture,
           .describe = [](std::string_view config) { return describe(mdx23c::Config::from_json(config)); },
           .build = [](const ModelFile& file, const NetworkOptions& options) -> SharedNetwork {
             return std::make_shared<mdx23c::Mdx23c>(mdx23c::Config::from_json(file.config), file.tensors,
                                                     options);
           }},
};

}  // namespace

const Family& family_of(std::string_view architecture) {
  const auto* const family = std::ranges::find(kFamilies, architecture, &Family::architecture);
  if (family != kFamilies.end()) return *family;
  throw Error(
      concat("is not a separation model that this version can run (\"", printable(architecture), "\")"));
}

}  // namespace unbraid
