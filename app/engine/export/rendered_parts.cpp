#include "app/engine/export/rendered_parts.h"

#include <algorithm>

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

RenderedParts::RenderedParts(const ExportJob& job, std::vector<Part> parts, bool stereo)
    : parts_(std::move(parts)) {
  std::vector<std::string> names = job.names;
  if (job.song != nullptr && std::ranges::any_of(parts_, &Part::with_residual)) {
    with_residual_ = std::make_unique<WithResidual>(job.stems, *job.song);
    for (Part& part : parts_) {
      if (part.with_residual) part.stems.push_back(static_cast<int>(names.size()));
    }
    names.emplace_back();
  }
  const bool mixed = !job.options.mix_title.empty();
  if (mixed) parts_.front().stems = {0};
  renderer_ = std::make_unique<Renderer>(with_residual_ ? *with_residual_ : job.stems, names, job.arrangement,
                                         mixed ? RenderOutput::mix : RenderOutput::stems, job.range);

  shape_ = renderer_->shape();
  rendered_channels_ = shape_.channels / (mixed ? 1 : static_cast<int>(names.size()));
  shape_.channels = (stereo ? 2 : rendered_channels_) * static_cast<int>(parts_.size());
  passes_through_ = shape_ == renderer_->shape();
  for (int index = 0; index < std::ssize(parts_); ++index) {
    passes_through_ = passes_through_ && parts_[index].stems == std::vector{index};
  }
}

void RenderedParts::read_inside(Frame start, AudioView out) {
  if (passes_through_) return renderer_->read(start, out);
  const AudioView rendered = rendered_.reshape(renderer_->shape().channels, out.frames());
  renderer_->read(start, rendered);
  silence(out);
  const int part_channels = out.channels() / static_cast<int>(parts_.size());
  for (int channel = 0; channel < out.channels(); ++channel) {
    for (const int stem : parts_[channel / part_channels].stems) {
      const int from = stem * rendered_channels_ + channel % rendered_channels_;
      add(rendered.channel_range(from, 1), out.channel_range(channel, 1));
    }
  }
}

}  // namespace unbraid
