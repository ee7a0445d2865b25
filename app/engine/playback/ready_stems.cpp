#include "app/engine/playback/ready_stems.h"

#include "dsp/mix/crossfade.h"
#include "dsp/signal/summed_stems.h"

namespace unbraid {
namespace {

constexpr Frame kCellFrames = 2048;
constexpr Index kKnotsKept = 64;

class StemsOrSilence final : public AudioSource {
 public:
  explicit StemsOrSilence(std::shared_ptr<Track> track) : track_(std::move(track)) {}

  AudioShape shape() const override { return track_->shape(); }

 private:
  void read_inside(Frame start, AudioView out) override {
    for (Frame done = 0; done < out.frames();) {
      const AudioView part =
          out.frame_range(done, std::min(kTrackBlock - (start + done) % kTrackBlock, out.frames() - done));
      if (!track_->read(start + done, part, Quality::final) &&
          !track_->read(start + done, part, Quality::preview))
        silence(part);
      done += part.frames();
    }
  }

  std::shared_ptr<Track> track_;
};

struct VisibleStems {
  VisibleStems(const std::shared_ptr<Track>& track, const Arrangement& arrangement)
      : stems(track),
        edited(stems, track->layout(), arrangement.edits, arrangement.singers),
        with_parents(edited, track->layout().leaf_count(), track->layout().leaves_of_each()) {}

  StemsOrSilence stems;
  EditedStems edited;
  SummedStems with_parents;
};

}  // namespace

Quality ReadyStems::knot(Index index) {
  const auto [found, added] = knots_.try_emplace(index);
  if (added) found->second = track_.quality({(index - 1) * kCellFrames, (index + 1) * kCellFrames});
  return found->second;
}

void ReadyStems::read_quality(Frame start, AudioView out, Quality quality) {
  if (quality != Quality::missing && track_.read(start, out, quality)) return;
  heard_ = Quality::missing;
  const int channels = mix_.shape().channels;
  const AudioView first = out.channel_range(0, channels);
  mix_.read(start, first);
  scale(first, static_cast<float>(channels) / static_cast<float>(out.channels()));
  for (int channel = channels; channel < out.channels(); channel += channels)
    copy(first, out.channel_range(channel, channels));
}

void ReadyStems::read_inside(Frame start, AudioView out) {
  heard_ = Quality::final;
  knots_.erase(knots_.begin(), knots_.lower_bound(start / kCellFrames - kKnotsKept));
  for (Frame done = 0; done < out.frames();) {
    const Index cell = (start + done) / kCellFrames;
    const Frame offset = (start + done) % kCellFrames;
    const AudioView part = out.frame_range(done, std::min(kCellFrames - offset, out.frames() - done));
    const Quality from = knot(cell);
    const Quality to = knot(cell + 1);
    heard_ = std::min({heard_, from, to});
    read_quality(start + done, part, from);
    if (to != from) {
      const AudioView next = other_.reshape(part.channels(), part.frames());
      read_quality(start + done, next, to);
      crossfade(part, next, part, offset, kCellFrames);
    }
    done += part.frames();
  }
}

std::shared_ptr<AudioSource> visible_stems(const std::shared_ptr<Track>& track,
                                           const Arrangement& arrangement) {
  const auto both = std::make_shared<VisibleStems>(track, arrangement);
  return {both, &both->with_parents};
}

}  // namespace unbraid
