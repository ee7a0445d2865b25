#include "model/import/beat_weights.h"

#include "dsp/base/error.h"
#include "model/beats/beat_network.h"
#include "model/import/weight_file.h"
#include "model/store/catalogue.h"

namespace unbraid {

ModelFile import_beat_weights(const std::filesystem::path& path) {
  NamedTensors tensors = open_weight_file(path).tensors;
  return naming_file(path, [&] {
    BeatNetwork::check_family(tensors);
    ModelFile file{std::string(kAnalyserArchitecture), "{}", read_all(std::move(tensors))};
    file.known_hash = BeatNetwork(file).hash();
    return file;
  });
}

}  // namespace unbraid
