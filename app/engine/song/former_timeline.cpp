#include "app/engine/song/former_timeline.h"

#include <algorithm>

namespace unbraid {

FrameRange moved_range(FrameRange range, const FormerTimeline& former) {
  const FrameRange moved{former.moved(range.start), former.moved(range.end - 1) + 1};
  return moved.within({0, INT64_MAX});
}

void move_arrangement(Arrangement& arrangement, const FormerTimeline& former) {
  for (Edit& edit : arrangement.edits) edit.selection.range = moved_range(edit.selection.range, former);
  std::erase_if(arrangement.edits, [](const Edit& edit) { return edit.selection.range.empty(); });
  // Where sound that overlapped itself has been dropped, turns could come to overlap too.
  Frame reached = 0;
  for (Turn& turn : arrangement.singers.turns) {
    turn.range = moved_range(turn.range, former).within({reached, INT64_MAX});
    reached = turn.range.end;
  }
  std::erase_if(arrangement.singers.turns, [](const Turn& turn) { return turn.range.empty(); });
}

}  // namespace unbraid
