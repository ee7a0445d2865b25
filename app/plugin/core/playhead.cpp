#include "app/plugin/core/playhead.h"

#include <algorithm>
#include <cstdlib>

namespace unbraid::plugin {

Place Playhead::follow(const Transport& transport, Frame frames) {
  // A host that counts in beats or seconds rounds a position to either side.
  constexpr Frame kJitter = 2;
  const bool was_playing = next_.playing && !interrupted_;
  const bool was_offline = next_.offline && !interrupted_;

  Place place{next_.position, next_.playing, transport.offline};
  if (transport.position) {
    const Frame reported = std::clamp(*transport.position, -kMaxPosition, kMaxPosition);
    host_has_timeline_ = host_has_timeline_ || transport.playing || reported != 0 || !transport.offline;
    place.playing = transport.playing;
    if (!was_playing || !place.playing || std::abs(reported - next_.position) > kJitter) {
      place.position = reported;
    }
  }
  if (!host_has_timeline_) {
    // A program that only renders files has no transport. Its timeline starts with each render.
    place.playing = transport.offline;
    place.position = was_playing ? next_.position : 0;
  }
  place.starts_pass = place.playing && (!was_playing || place.position != next_.position);
  place.starts_bounce = place.offline && place.starts_pass && !(was_offline && was_playing);

  next_ = place.after(frames);
  interrupted_ = false;
  return place;
}

void Playhead::reset() {
  interrupted_ = true;
}

}  // namespace unbraid::plugin
