#pragma once

#include <memory>
#include <vector>

#include "app/engine/export/export.h"
#include "dsp/render/renderer.h"

namespace unbraid {

/// The audio of a job's parts, one after another, at the rate of its stems. Read it in order.
class RenderedParts final : public AudioSource {
 public:
  /// With `stereo`, mono parts are doubled. The job must outlive it.
  RenderedParts(const ExportJob& job, const std::vector<Part>& parts, bool stereo);

  AudioShape shape() const override { return shape_; }
  /// The channels of one part, before any doubling.
  int rendered_channels() const { return rendered_channels_; }

 private:
  void read_inside(Frame start, AudioView out) override;

  std::unique_ptr<AudioSource> with_residual_;
  std::unique_ptr<Renderer> renderer_;
  int rendered_channels_ = 0;
  AudioShape shape_;
  AudioBuffer rendered_;
};

}  // namespace unbraid
