#pragma once

#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/mix/mixer.h"
#include "dsp/render/stretcher.h"

namespace unbraid {

/// The part of rendering that carries state: the mixer, then the change of speed and pitch. Playback always
/// runs it, and an export does when speed or pitch change, which is why they sound the same. Drums are never
/// transposed.
class RenderStream {
 public:
  /// Fills a block with the next kRenderBlock frames of the edited stems.
  using Feed = FunctionRef<void(AudioView block)>;

  struct Format {
    int rate = 0;
    int in_channels = 0;          // of one stem
    int out_channels = 0;         // of one output
    std::vector<Leaves> outputs;  // the leaves that each sums
  };

  /// Takes the strips, speed and pitch of `arrangement`. Only the strips can change later.
  RenderStream(const StemLayout& stems, Format format, const Arrangement& arrangement);

  Mixer& mixer() { return mixer_; }

  /// Fills `out`, calling `feed` as often as that takes.
  void pull(AudioView out, Feed feed);

 private:
  /// Stems with the same pitch and the same outputs go through one stretcher, which is nearly all of the
  /// cost.
  struct Bus {
    Leaves stems;
    std::vector<int> outputs;
    double semitones;
    Stretcher stretcher;
  };

  Format format_;
  Mixer mixer_;
  std::vector<Bus> buses_;
  AudioBuffer fed_;
  AudioBuffer mixed_;
  AudioBuffer bus_audio_;
};

}  // namespace unbraid
