#pragma once

#include "dsp/base/index.h"
#include "model/import/yaml.h"

namespace unbraid {

/// What every config of Music-Source-Separation-Training says, outside its `model` section.
struct MsstSettings {
  Index rate = 44100;
  Index chunk_frames = 0;  // 0 if it does not say
  double overlap = 0.25;   // the share of a chunk that the next one covers too
  bool track_normalised = false;
  /// What the network gives: the one target, or else every instrument.
  std::vector<std::string> stems;
  /// The name of the mix less the target, if there is a target.
  std::string remainder;
};

MsstSettings read_msst_settings(const Yaml& yaml);

/// A list of the names of stems. None if it is absent.
std::vector<std::string> read_stem_names(const Yaml& yaml, std::string_view path);

}  // namespace unbraid
