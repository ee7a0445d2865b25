#pragma once

#include "app/engine/library/preparation.h"
#include "dsp/io/audio_format.h"

namespace unbraid {

struct SetExport {
  std::filesystem::path folder;
  std::vector<std::filesystem::path> files;  // in the set's order
  /// A line for each song that was left out, which names it and the cause.
  std::vector<std::string> failures;
};

/// Writes each entry's mix at kSetLoudness as "01 Title", and a playlist of them, in a new folder inside
/// `parent` that is named after the set. A stop or a full disk throws, and leaves the songs that were
/// finished.
SetExport export_set(const Workshop& workshop, const SetList& set, AudioFormat format,
                     const std::filesystem::path& parent, const ProgressReport& on_progress = {});

}  // namespace unbraid
