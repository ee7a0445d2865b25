#pragma once

#include <vector>

#include "dsp/signal/audio_buffer.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

/// How a quick model's leaves stand in for another model's. Each goes to the stem of the same name, or
/// failing that to those of the same role, and is shared equally among their leaves. The sum stays the same.
class PreviewMap {
 public:
  PreviewMap(const StemLayout& preview, const StemLayout& final);

  /// False if every leaf would get the same share of everything, which tells a listener nothing.
  bool is_useful() const;
  void apply(ConstAudioView preview, AudioView final) const;

 private:
  std::vector<Leaves> targets_;  // for each of the preview's leaves
};

}  // namespace unbraid
