#include "dsp/render/renderer.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "dsp/signal/summed_stems.h"

namespace unbraid {
namespace {

constexpr Frame kPieceFrames = 16 * kRenderBlock;

/// Remembers what was read last. Spectral edits read overlapping ranges, and a separator that is asked to
/// step back computes whole chunks again.
class RecentAudio final : public AudioSource {
 public:
  explicit RecentAudio(AudioSource& source) : source_(source) {}

  AudioShape shape() const override { return source_.shape(); }

 private:
  static constexpr std::size_t kPiecesKept = 8;

  void read_inside(Frame start, AudioView out) override {
    for (Frame done = 0; done < out.frames();) {
      const Frame offset = (start + done) % kPieceFrames;
      const Frame count = std::min(kPieceFrames - offset, out.frames() - done);
      copy(piece_at(start + done - offset).frame_range(offset, count), out.frame_range(done, count));
      done += count;
    }
  }

  ConstAudioView piece_at(Frame start) {
    for (const auto& [first, audio] : pieces_) {
      if (first == start) return audio;
    }
    AudioBuffer audio(shape().channels, kPieceFrames);
    source_.read(start, audio);
    if (pieces_.size() == kPiecesKept) pieces_.pop_front();
    return pieces_.emplace_back(start, std::move(audio)).second;
  }

  AudioSource& source_;
  std::deque<std::pair<Frame, AudioBuffer>> pieces_;
};

Arrangement validated(Arrangement arrangement) {
  arrangement.validate();
  return arrangement;
}

std::vector<Leaves> outputs_for(RenderOutput output, const StemLayout& layout) {
  if (output == RenderOutput::mix) return {layout.all_leaves()};
  std::vector<Leaves> each;
  for (const int leaf : layout.all_leaves()) each.push_back({leaf});
  return each;
}

}  // namespace

Renderer::Renderer(AudioSource& stems, const StemLayout& layout, Arrangement arrangement, RenderOutput output,
                   std::optional<FrameRange> range)
    : Renderer(stems, layout, std::move(arrangement), outputs_for(output, layout), range) {}

Renderer::Renderer(AudioSource& stems, StemLayout layout, Arrangement arrangement,
                   std::vector<Leaves> outputs, std::optional<FrameRange> range)
    : layout_(std::move(layout)),
      arrangement_(validated(std::move(arrangement))),
      range_(range.value_or(FrameRange{0, stems.shape().frames}).within({0, stems.shape().frames})),
      recent_(arrangement_.edits.empty() ? nullptr : std::make_unique<RecentAudio>(stems)),
      edited_(recent_ ? *recent_ : stems, layout_, arrangement_.edits, arrangement_.singers),
      mixer_(layout_.leaf_count(), stems.shape().rate) {
  const auto count = layout_.leaf_count();
  const std::vector<Strip> strips = arrangement_.strips_for(layout_);
  strips_are_default_ = strips == std::vector<Strip>(count);
  mixer_.set(strips);
  mixer_.settle();

  const int channels = stems.shape().channels / count;
  const bool panned = std::ranges::any_of(strips, [](const Strip& strip) { return strip.pan != 0; });
  format_ = {stems.shape().rate, channels, panned ? 2 : channels, std::move(outputs)};
  const Frame frames = std::llround(static_cast<double>(range_.length()) / arrangement_.speed);
  shape_ = {format_.rate, format_.out_channels * static_cast<int>(format_.outputs.size()),
            range_.empty() ? 0 : std::max<Frame>(frames, 1)};
}

void Renderer::read_inside(Frame start, AudioView out) {
  for (Frame done = 0; done < out.frames(); done += kPieceFrames) {
    const AudioView piece = out.frame_range(done, std::min(kPieceFrames, out.frames() - done));
    if (arrangement_.is_stretched()) {
      read_stretched(start + done, piece);
    } else {
      read_mixed(start + done, piece);
    }
  }
}

void Renderer::read_mixed(Frame start, AudioView out) {
  if (strips_are_default_ && is_each_stem(format_.outputs, layout_.leaf_count())) {
    edited_.read(range_.start + start, out);
    return;
  }
  const AudioView stems = buffer_.reshape(edited_.shape().channels, out.frames());
  edited_.read(range_.start + start, stems);
  const AudioView mixed = mixed_.reshape(layout_.leaf_count() * format_.out_channels, out.frames());
  mixer_.apply(stems, mixed);
  silence(out);
  add_groups(mixed, format_.outputs, out);
}

void Renderer::read_stretched(Frame start, AudioView out) {
  if (!stream_ || start < pulled_) {
    stream_.emplace(layout_, format_, arrangement_);
    fed_ = pulled_ = 0;
  }
  SourceRange input(edited_, range_.start, range_.length());
  const auto pull = [&](AudioView audio) {
    stream_->pull(audio, [&](AudioView block) {
      input.read(fed_, block);
      fed_ += block.frames();
    });
    pulled_ += audio.frames();
  };
  while (pulled_ < start) pull(buffer_.reshape(shape_.channels, std::min(kPieceFrames, start - pulled_)));
  pull(out);
}

}  // namespace unbraid
