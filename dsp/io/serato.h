#pragma once

#include <string>
#include <string_view>

#include "dsp/io/retiming.h"

// Serato's cue points and beat grid, which Mixxx and other DJ programs also read.
//
// Cues are a version, 01 01, and then entries: a name, a NUL, a 32-bit length and a body. A grid is a
// version, 01 00, a count, and for each marker its time and either the beats to the next or, for the last,
// the tempo. All numbers are big-endian. Each kind of tag wraps these in its own way.

namespace unbraid {

constexpr const char* kSeratoCuesName = "Serato Markers2";
constexpr const char* kSeratoGridName = "Serato BeatGrid";
constexpr const char* kSeratoMimeType = "application/octet-stream";

// Each reader gives "" for what is not in its form.

/// As Ogg keeps cues.
std::string serato_cues_text(std::string_view cues);
std::string serato_cues_from_text(std::string_view text);

/// As an ID3 object keeps cues. It keeps a grid as it is.
std::string serato_cues_object(std::string_view cues);
std::string serato_cues_from_object(std::string_view object);

/// An ID3 object and its name, as FLAC and MP4 keep them.
std::string serato_field(std::string_view name, std::string_view object);
std::string serato_object_from_field(std::string_view name, std::string_view field);

/// Returns how many cues and loops were dropped.
std::size_t retime_serato_cues(std::string& cues, const Retiming& retiming);
/// False if the grid had to be dropped.
bool retime_serato_grid(std::string& grid, const Retiming& retiming);

}  // namespace unbraid
