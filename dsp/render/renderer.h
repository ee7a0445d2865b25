#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dsp/mix/edited_stems.h"
#include "dsp/render/render_stream.h"

namespace unbraid {

enum class RenderOutput {
  mix,    // the sum of the stems, with the click
  stems,  // each by itself, one after another
};

/// Stems played through an Arrangement: edits, singers, the mixer, speed and pitch, the click and the master
/// volume.
///
/// With a default Arrangement, RenderOutput::stems hands each read straight to the source. Mono stays mono
/// unless a strip is panned. Unless only the edits and the mixer are in use, read in order: a step back
/// starts again from the top.
class Renderer final : public AudioSource {
 public:
  /// `stems` holds one mono or stereo stem for each leaf of `layout`, and must outlive the renderer. It gives
  /// the sum of each of `outputs`, one after another. `range` picks the part to render, which then starts at
  /// frame 0 and lasts its length over the speed, rounded. Throws if the arrangement is not valid.
  Renderer(AudioSource& stems, StemLayout layout, Arrangement arrangement, std::vector<Leaves> outputs,
           std::optional<FrameRange> range = std::nullopt);
  /// If the routing has a place for the click, the count-in comes first. The workers share out the
  /// stretchers.
  Renderer(AudioSource& stems, StemLayout layout, Arrangement arrangement, Routing routing,
           std::optional<FrameRange> range, Workers workers);
  Renderer(AudioSource& stems, const StemLayout& layout, Arrangement arrangement, RenderOutput output,
           std::optional<FrameRange> range = std::nullopt);

  AudioShape shape() const override { return shape_; }
  Frame count_in_frames() const { return count_in_frames_; }

 private:
  void read_inside(Frame start, AudioView out) override;
  void read_mixed(Frame start, AudioView out);
  void read_streamed(Frame start, AudioView out);

  StemLayout layout_;
  Arrangement arrangement_;
  FrameRange range_;
  Routing routing_;
  Workers workers_;
  int channels_ = 0;  // of one output
  Frame count_in_frames_ = 0;
  AudioShape shape_;
  bool strips_are_default_;
  bool needs_stream_;

  std::unique_ptr<AudioSource> recent_;  // only with edits
  EditedStems edited_;
  Mixer mixer_;
  AudioBuffer buffer_;
  AudioBuffer mixed_;

  std::optional<RenderStream> stream_;
  Frame pulled_ = 0;  // frames that the stream has given
};

}  // namespace unbraid
