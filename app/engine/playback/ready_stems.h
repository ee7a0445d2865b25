#pragma once

#include <map>
#include <memory>

#include "app/engine/track/track.h"
#include "dsp/mix/edited_stems.h"

namespace unbraid {

/// The best stems that a track has ready, for listening: never a wait, and never a click. Where there are
/// none yet, each stem is an equal share of the mix. From one quality to the next it crossfades.
class ReadyStems final : public AudioSource {
 public:
  /// Both must outlive it.
  ReadyStems(AudioSource& mix, Track& track) : mix_(mix), track_(track) {}

  AudioShape shape() const override { return track_.shape(); }

  /// The worst quality in the latest read.
  Quality heard() const { return heard_; }
  /// Lets a stretch that has just been read be read again in a better quality, as when a loop repeats.
  void forget() { knots_.clear(); }

 private:
  void read_inside(Frame start, AudioView out) override;
  Quality knot(Index index);
  void read_quality(Frame start, AudioView out, Quality quality);

  AudioSource& mix_;
  Track& track_;
  /// The quality chosen at each end of the cells read lately. Overlapping reads must agree, whatever has
  /// become ready between them.
  std::map<Index, Quality> knots_;
  Quality heard_ = Quality::missing;
  AudioBuffer other_;
};

/// A track's edited stems, parents too, for drawing: the best that is ready, and silence where nothing is.
std::shared_ptr<AudioSource> visible_stems(const std::shared_ptr<Track>& track,
                                           const Arrangement& arrangement);

}  // namespace unbraid
