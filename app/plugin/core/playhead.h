#pragma once

#include <optional>

#include "dsp/signal/audio_buffer.h"

namespace unbraid::plugin {

/// Further from zero than any timeline goes, and far from overflow.
constexpr Frame kMaxPosition = Frame{1} << 40;

/// What a host says about a block.
struct Transport {
  /// None: it goes on as before. LV2 hosts speak only when something changes.
  std::optional<Frame> position;
  bool playing = false;
  /// A bounce, in which the callback may wait.
  bool offline = false;
  /// Roughly where the host will jump back to.
  std::optional<Frame> loop_start;
};

/// Where a slice lies. A pass is a stretch of playing without a jump.
struct Place {
  Frame position = 0;
  bool playing = false;
  bool offline = false;
  bool starts_pass = false;
  bool starts_bounce = false;

  /// The place of what follows after `frames`.
  Place after(Frame frames) const { return {playing ? position + frames : position, playing, offline}; }
};

/// Makes a steady timeline of what hosts report.
class Playhead {
 public:
  /// Call once for each block that is not empty.
  Place follow(const Transport& transport, Frame frames);

  /// The next block continues nothing.
  void reset();

 private:
  Place next_;
  bool host_has_timeline_ = false;
  bool interrupted_ = true;
};

}  // namespace unbraid::plugin
