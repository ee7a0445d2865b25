#include "app/engine/export/rendered_parts.h"

#include <algorithm>

#include "app/engine/export/music.h"

namespace unbraid {
namespace {

/// Stems, and after them one more with what they lack of the song.
class WithResidual final : public AudioSource {
 public:
  WithResidual(AudioSource& stems, AudioSource& song) : stems_(stems), song_(song) {}

  AudioShape shape() const override {
    AudioShape shape = stems_.shape();
    shape.channels += song_.shape().channels;
    return shape;
  }

 private:
  void read_inside(Frame start, AudioView out) override {
    const int channels = song_.shape().channels;
    const AudioView stems = out.channel_range(0, out.channels() - channels);
    const AudioView residual = out.channel_range(stems.channels(), channels);
    stems_.read(start, stems);
    song_.read(start, residual);
    for (int first = 0; first < stems.channels(); first += channels) {
      add(stems.channel_range(first, channels), residual, -1);
    }
  }

  AudioSource& stems_;
  AudioSource& song_;
};

}  // namespace

RenderedParts::RenderedParts(const ExportJob& job, const std::vector<Part>& parts, bool stereo) {
  std::vector<Stem> stems = job.layout.stems();
  if (job.song != nullptr && std::ranges::any_of(parts, &Part::with_residual)) {
    with_residual_ = std::make_unique<WithResidual>(job.stems, *job.song);
    stems.emplace_back();
  }
  Routing routing;
  if (!job.options.mix_title.empty()) routing.mix = 0;
  for (const Part& part : parts) {
    if (part.is_click) routing.click_track = static_cast<int>(routing.outputs.size());
    routing.outputs.push_back(part.stems);
    if (with_residual_ && part.with_residual) routing.outputs.back().push_back(job.layout.leaf_count());
  }
  renderer_ =
      std::make_unique<Renderer>(with_residual_ ? *with_residual_ : job.stems, StemLayout(stems),
                                 arrangement_of_stems(job), std::move(routing), job.range, job.workers);
  shape_ = renderer_->shape();
  rendered_channels_ = shape_.channels / static_cast<int>(parts.size());
  if (stereo) shape_.channels = 2 * static_cast<int>(parts.size());
}

void RenderedParts::read_inside(Frame start, AudioView out) {
  if (shape_ == renderer_->shape()) return renderer_->read(start, out);
  const AudioView mono = rendered_.reshape(renderer_->shape().channels, out.frames());
  renderer_->read(start, mono);
  for (int channel = 0; channel < out.channels(); ++channel)
    copy(mono.channel_range(channel / 2, 1), out.channel_range(channel, 1));
}

}  // namespace unbraid
