#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dsp/mix/edited_stems.h"
#include "dsp/render/render_stream.h"

namespace unbraid {

enum class RenderOutput {
  mix,    // the sum of the stems
  stems,  // each by itself, one after another
};

/// Stems played through an Arrangement: edits, singers, the mixer, and then speed and pitch.
///
/// With a default Arrangement, RenderOutput::stems hands each read straight to the source. Mono stays mono
/// unless a strip is panned. When speed or pitch change, read in order: a step back starts again from the
/// top.
class Renderer final : public AudioSource {
 public:
  /// `stems` holds one mono or stereo stem for each leaf of `layout`, and must outlive the renderer. It gives
  /// the sum of each of `outputs`, one after another. `range` picks the part to render, which then starts at
  /// frame 0 and lasts its length over the speed, rounded. Throws if the arrangement is not valid.
  Renderer(AudioSource& stems, StemLayout layout, Arrangement arrangement, std::vector<Leaves> outputs,
           std::optional<FrameRange> range = std::nullopt);
  Renderer(AudioSource& stems, const StemLayout& layout, Arrangement arrangement, RenderOutput output,
           std::optional<FrameRange> range = std::nullopt);

  AudioShape shape() const override { return shape_; }

 private:
  void read_inside(Frame start, AudioView out) override;
  void read_mixed(Frame start, AudioView out);
  void read_stretched(Frame start, AudioView out);

  StemLayout layout_;
  Arrangement arrangement_;
  FrameRange range_;
  RenderStream::Format format_;
  AudioShape shape_;
  bool strips_are_default_;

  std::unique_ptr<AudioSource> recent_;  // only with edits
  EditedStems edited_;
  Mixer mixer_;
  AudioBuffer buffer_;
  AudioBuffer mixed_;

  std::optional<RenderStream> stream_;
  Frame fed_ = 0;     // frames of the range that the stream has taken
  Frame pulled_ = 0;  // frames that it has given
};

}  // namespace unbraid
