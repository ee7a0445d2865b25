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

Routing routing_for(RenderOutput output, const StemLayout& layout) {
  if (output == RenderOutput::mix) return {.outputs = {layout.all_leaves()}, .mix = 0};
  Routing each;
  for (const int leaf : layout.all_leaves()) each.outputs.push_back({leaf});
  return each;
}

}  // namespace

Renderer::Renderer(AudioSource& stems, const StemLayout& layout, Arrangement arrangement, RenderOutput output,
                   std::optional<FrameRange> range)
    : Renderer(stems, layout, std::move(arrangement), routing_for(output, layout), range, {}) {}

Renderer::Renderer(AudioSource& stems, StemLayout layout, Arrangement arrangement,
                   std::vector<Leaves> outputs, std::optional<FrameRange> range)
    : Renderer(stems, std::move(layout), std::move(arrangement), Routing{std::move(outputs)}, range, {}) {}

Renderer::Renderer(AudioSource& stems, StemLayout layout, Arrangement arrangement, Routing routing,
                   std::optional<FrameRange> range, Workers workers)
    : layout_(std::move(layout)),
      arrangement_(validated(std::move(arrangement))),
      range_(range.value_or(FrameRange{0, stems.shape().frames}).within({0, stems.shape().frames})),
      routing_(std::move(routing)),
      workers_(std::move(workers)),
      recent_(arrangement_.edits.empty() ? nullptr : std::make_unique<RecentAudio>(stems)),
      edited_(recent_ ? *recent_ : stems, layout_, arrangement_.edits, arrangement_.singers),
      mixer_(layout_.leaf_count(), stems.shape().rate) {
  const auto count = layout_.leaf_count();
  const std::vector<Strip> strips = arrangement_.strips_for(layout_);
  strips_are_default_ = strips == std::vector<Strip>(count);
  mixer_.set(strips);
  mixer_.settle();

  const int rate = stems.shape().rate;
  const bool panned = std::ranges::any_of(strips, [](const Strip& strip) { return strip.pan != 0; });
  channels_ = panned ? 2 : stems.shape().channels / count;
  if (routing_.has_click()) count_in_frames_ = count_in_for(arrangement_, range_.start, rate).frames;
  const bool clicks = routing_.click_track || (routing_.mix && arrangement_.click.on) || count_in_frames_ > 0;
  needs_stream_ = arrangement_.is_stretched() || clicks || arrangement_.master_db != 0;
  const Frame frames = std::llround(static_cast<double>(range_.length()) / arrangement_.speed);
  shape_ = {rate, channels_ * static_cast<int>(routing_.outputs.size()),
            range_.empty() ? 0 : count_in_frames_ + std::max<Frame>(frames, 1)};
}

void Renderer::read_inside(Frame start, AudioView out) {
  for (Frame done = 0; done < out.frames(); done += kPieceFrames) {
    const AudioView piece = out.frame_range(done, std::min(kPieceFrames, out.frames() - done));
    if (needs_stream_) {
      read_streamed(start + done, piece);
    } else {
      read_mixed(start + done, piece);
    }
  }
}

void Renderer::read_mixed(Frame start, AudioView out) {
  if (strips_are_default_ && is_each_stem(routing_.outputs, layout_.leaf_count())) {
    edited_.read(range_.start + start, out);
    return;
  }
  const AudioView stems = buffer_.reshape(edited_.shape().channels, out.frames());
  edited_.read(range_.start + start, stems);
  const AudioView mixed = mixed_.reshape(layout_.leaf_count() * channels_, out.frames());
  mixer_.apply(stems, mixed);
  silence(out);
  add_groups(mixed, routing_.outputs, out);
}

void Renderer::read_streamed(Frame start, AudioView out) {
  if (!stream_ || start < pulled_) {
    const Course course{.range = range_, .counted_in = routing_.has_click()};
    stream_.emplace(edited_, layout_, arrangement_, course, routing_, channels_, workers_);
    pulled_ = 0;
  }
  const auto pull = [&](AudioView audio) {
    stream_->pull(audio);
    pulled_ += audio.frames();
  };
  while (pulled_ < start) pull(buffer_.reshape(shape_.channels, std::min(kPieceFrames, start - pulled_)));
  pull(out);
}

}  // namespace unbraid
