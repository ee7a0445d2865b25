#pragma once

#include <string>
#include <vector>

#include "app/engine/export/export.h"
#include "dsp/base/function_ref.h"
#include "dsp/music/analysis.h"

// What a song's beats and key mean for its export.

namespace unbraid {

bool needs_beats(const ExportOptions& options, const Arrangement& arrangement);
bool needs_key(const ExportOptions& options);

/// Fits an arrangement to the options: their click and count-in, and the speed and pitch of their targets.
/// The origin then gives true names and tags. `analyse` is called only for beats or a key that are needed,
/// and that the user has not corrected. Returns notices, and throws if a target is out of reach.
std::vector<std::string> fit_to_music(const ExportOptions& options, Arrangement& arrangement, Origin& origin,
                                      FunctionRef<Analysis()> analyse);

/// Such as "-2 st, 80%". Empty if neither changes.
std::string change_text(double speed, double semitones);
/// The same for a name, in which a target stands as it was asked for: "in Am, 128 BPM".
std::string change_text(const ExportOptions& options, const Origin& origin);

/// The text of a tag at another speed or pitch, in its own notation. Empty if it cannot be read, or if no key
/// lies there.
std::string tempo_tag_at(const std::string& tag, double speed);
std::string key_tag_at(const std::string& tag, double semitones);

/// The job's arrangement, with its beats counted from the start of the job's stems.
Arrangement arrangement_of_stems(const ExportJob& job);

}  // namespace unbraid
