#pragma once

#include <string>
#include <vector>

#include "dsp/io/tags.h"

// What recorders and editors put in a WAV or AIFF file beside its tags: markers, and the broadcast extension.

namespace unbraid {

/// From WAV's `cue ` chunk with its labels and regions, or AIFF's `MARK`. None for another kind of file.
std::vector<Mark> read_marker_chunks(const File& file, int rate);

// Both are framed, and empty if there are no marks.
std::string wav_marker_chunks(const std::vector<Mark>& marks, const AudioShape& shape);
std::string aiff_marker_chunk(const std::vector<Mark>& marks, const AudioShape& shape);

/// Sets `broadcast` and the timecode, if the file has a `bext` chunk.
void read_broadcast_chunk(const File& file, Tags& tags);

/// The body of a `bext` chunk for new audio, or "" if the tags have neither one nor a timecode.
std::string broadcast_chunk_body(const Tags& tags);

}  // namespace unbraid
