#pragma once

#include <id3v2tag.h>

#include <string>

#include "dsp/io/tags.h"

// ID3v2, which MP3, WAV and AIFF files carry. The caller holds taglib_mutex().

namespace unbraid {

constexpr const char* kTraktorNotice =
    "Traktor's own cue points were dropped, since their format is not public";

/// Adds what is not a text field: timed lyrics, ratings and Serato's objects.
void read_id3_objects(const TagLib::ID3v2::Tag& tag, Tags& tags);

/// A whole tag of version 2.3, which DJ players and Windows read more reliably than 2.4. It has `chapters` in
/// place of the tags' marks.
std::string rendered_id3(const Tags& tags, const std::vector<Mark>& chapters);

/// A rating from 0 to 100, as the field RATING has it.
int percent_of(const Rating& rating);

}  // namespace unbraid
