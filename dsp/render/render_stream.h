#pragma once

#include <span>
#include <string>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/mix/mixer.h"
#include "dsp/render/stretcher.h"

namespace unbraid {

enum class RenderOutput {
  mix,    // the sum of the stems
  stems,  // each by itself, one after another
};

/// The part of rendering that carries state: the mixer, then the change of speed and pitch. Playback and
/// export both run it, which is why they sound the same. The stem called drums is never transposed.
class RenderStream {
 public:
  /// Fills a block with the next kRenderBlock frames of the edited stems.
  using Feed = FunctionRef<void(AudioView block)>;

  struct Format {
    int rate = 0;
    int in_channels = 0;   // of one stem
    int out_channels = 0;  // of one stem, or of the mix
    RenderOutput output = RenderOutput::mix;
  };

  /// Takes the strips, speed and pitch of `arrangement`. Only the strips can change later.
  RenderStream(std::span<const std::string> stems, const Format& format, const Arrangement& arrangement);

  Mixer& mixer() { return mixer_; }

  /// Fills `out`, calling `feed` as often as that takes.
  void pull(AudioView out, Feed feed);

 private:
  /// Stems that go through one stretcher.
  struct Bus {
    std::vector<int> stems;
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
