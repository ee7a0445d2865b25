#pragma once

#include "dsp/io/decoder.h"
#include "dsp/mix/arrangement.h"

// For projects that were made before a fix to the decoder moved their song's audio.

namespace unbraid {

/// For the user, once a project has been moved.
constexpr const char* kMovedTimelineNotice =
    "an earlier release decoded this file otherwise, so the project's edits were moved to stay on the same "
    "sounds";

/// The range that holds the same sounds now. It is empty if they were all an encoder's delay.
FrameRange moved_range(FrameRange range, const FormerTimeline& former);

/// Moves the edits and the singers' turns.
void move_arrangement(Arrangement& arrangement, const FormerTimeline& former);

}  // namespace unbraid
