#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsp/io/file_cursor.h"

namespace unbraid {

/// What FFmpeg must be shown in place of a header that would make it lose or shift audio.
struct HeaderRepair {
  std::vector<Patch> patches;
  std::string notice;  // for the user; it may be empty
};

/// Mends the sizes that a recorder never brought up to date, and the gap that some taggers leave before an
/// MP3's first frame, where FFmpeg would miss the encoder's delay. `container` is as in SourceFormat.
HeaderRepair header_repair_for(const File& file, std::string_view container);

}  // namespace unbraid
