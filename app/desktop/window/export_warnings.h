#pragma once

#include <QString>

#include "app/engine/export/export.h"

// What a user should hear before an export starts. Each is a sentence, or empty.

namespace unbraid {

/// Names the files that the mixer silences. `names` has one for each of export_parts().
QString silence_warning(const ExportOptions& options, const Arrangement& arrangement, const StemLayout& stems,
                        const std::vector<std::filesystem::path>& names);

/// Says what a video's sound becomes, since its container decides that, whatever format was chosen.
QString video_sound_note(const ExportOptions& options, const Origin& origin);

}  // namespace unbraid
