#pragma once

#include <array>
#include <optional>
#include <vector>

#include "dsp/mix/arrangement.h"
#include "dsp/render/course.h"

namespace unbraid {

struct Tick {
  Frame frame = 0;
  bool accented = false;
};

/// The clicks before the music, in frames of the output.
struct CountIn {
  std::vector<Tick> ticks;
  Frame frames = 0;  // until the music starts
};

/// Whole bars at the tempo that is heard at frame `start`, and then the beats of its own bar that lie before
/// it, so that the music carries the count on. It is empty if the arrangement has no count-in or no beats.
CountIn count_in_for(const Arrangement& arrangement, Frame start, int rate);

/// Plays the count-in, and then a click on each beat along a course. A click is never stretched: it is placed
/// at its beat's time over the speed, so it is as sharp at any speed.
class Metronome {
 public:
  Metronome(const Arrangement& arrangement, const Course& course, int rate);

  Frame count_in_frames() const { return count_in_.frames; }
  /// It holds from the next click on.
  void set(const Click& click) { click_ = click; }

  /// Adds its next frames to each channel of `out`.
  void add_next(AudioView out);

 private:
  struct Stroke {
    Tick tick;
    float gain = 0;
  };

  std::optional<Tick> next_beat();
  void start_strokes_before(Frame end);

  Click click_;
  double speed_;
  Course course_;
  CountIn count_in_;
  std::array<std::vector<float>, 2> sounds_;  // plain and accented
  std::vector<Tick> beats_;                   // in frames of the song

  std::size_t counted_ = 0;
  std::size_t beat_ = 0;  // the next to look at
  Frame laps_ = 0;
  std::optional<Tick> upcoming_;
  std::vector<Stroke> sounding_;
  Frame now_ = 0;
};

}  // namespace unbraid
