#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/plugin/core/recording.h"
#include "dsp/signal/audio_source.h"

namespace unbraid::plugin {

/// A stretch of a recording, placed on the host's timeline.
struct Clip {
  std::string recording_id;
  Format format;
  Frame offset = 0;  // of its first frame, in the recording
  FrameRange range;  // on the timeline
  /// It came from a file that the user placed, and plays whatever the track holds.
  bool from_file = false;
  std::shared_ptr<Recording> recording;  // null if it is missing

  bool operator==(const Clip&) const = default;
};

/// In the order of the timeline. No two of one format overlap.
using Clips = std::vector<Clip>;

/// Silence of up to this length neither parts a take nor is left off its ends.
constexpr double kMaxRestSeconds = 10;

/// Lays `clip` over those of its format. One that is missing gives way entirely.
void overlay(Clips& clips, const Clip& clip);

/// Those in `format` that are not missing. The functions below take such clips.
Clips playable(const Clips& clips, Format format);

/// From the start of the first to the end of the last.
FrameRange extent(const Clips& clips);

/// Between the clips lies silence.
void read_clips(const Clips& clips, Frame start, AudioView out);

/// Groups neighbours into the takes that are each separated as one song, so that stems do not depend on how
/// many passes captured them. A file is a take by itself.
std::vector<Clips> group_into_takes(const Clips& clips);

/// A stretch of the timeline. Any number of threads may read it at once.
class ClipSource final : public AudioSource {
 public:
  /// `clips` is not empty.
  ClipSource(Clips clips, FrameRange range) : clips_(std::move(clips)), range_(range) {}

  AudioShape shape() const override;

 private:
  void read_inside(Frame start, AudioView out) override { read_clips(clips_, range_.start + start, out); }

  Clips clips_;
  FrameRange range_;
};

}  // namespace unbraid::plugin
