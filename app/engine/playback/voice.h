#pragma once

#include <memory>
#include <optional>

#include "app/engine/playback/ready_stems.h"
#include "dsp/render/limiter.h"
#include "dsp/render/render_stream.h"

namespace unbraid {

/// Raises the speed on each pass of the loop.
struct Trainer {
  double step = 0.05;
  double goal = 1;

  /// A speed that starts above the goal stays as it is.
  double speed_after(double first_speed, int passes) const {
    return std::max(first_speed, std::min(first_speed + step * passes, goal));
  }

  bool operator==(const Trainer&) const = default;
};

/// Everything that decides what playback sounds like.
struct Programme {
  std::shared_ptr<AudioSource> mix;  // any number of threads may read it at once
  std::shared_ptr<Track> track;      // with none, the source itself is heard
  Arrangement arrangement;
  std::optional<FrameRange> loop;
  /// The source itself, with no edits and no mixer, but with the arrangement's speed, pitch, click and
  /// volume.
  bool original = false;
  /// Where to stop, if before the end of the song.
  std::optional<Frame> until;
  std::optional<Trainer> trainer;

  bool operator==(const Programme&) const = default;
};

/// One unbroken run through a programme, in stereo at the source's rate, and never past full scale. It
/// smooths a change of levels; for any other change, the player crossfades to a new voice.
class Voice {
 public:
  Voice(Programme programme, Frame start, bool counted_in = false);

  /// Takes the levels of `programme`, if nothing else in it would sound different.
  bool adopt(const Programme& programme);

  void render(AudioView out);

  /// The source frame that the next rendered frame comes from.
  Frame position() const;
  bool counting_in() const { return rendered_ < stream_.count_in_frames(); }
  bool finished() const { return !course_.loop && position() >= end_; }
  /// Whether it has come to the last moment of a pass of the loop. A voice that takes over there has the
  /// whole of the next pass's first beat.
  bool has_ended_a_pass() const;
  Quality quality() const { return ready_ ? ready_->heard() : Quality::missing; }
  /// The largest sample of each stem since the last call. They are zero while the stems are not heard.
  void take_peaks(std::span<float> peaks);

 private:
  /// Frames of the source since the start of the course.
  Frame travelled() const;

  Programme programme_;
  std::unique_ptr<ReadyStems> ready_;  // none if the source itself is heard
  StemLayout layout_;
  Frame end_;
  Course course_;
  Frame run_up_;  // frames of the source that were not heard
  EditedStems edited_;
  RenderStream stream_;
  Limiter limiter_;
  Frame rendered_ = 0;
};

}  // namespace unbraid
