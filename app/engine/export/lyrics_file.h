#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/engine/export/song_lyrics.h"
#include "dsp/io/retiming.h"

namespace unbraid {

/// Gives each output an `.lrc` file, with its times moved: of the `chosen` lyrics, or with none, of the one
/// beside the song if there is one. Empty paths are
/// passed over. The song's own is never replaced, and another only if `replace` is set. The outputs are whole
/// by now, so what goes wrong is returned as notices.
std::vector<std::string> copy_lyrics_file(const std::filesystem::path& song,
                                          const std::vector<LyricLine>& chosen,
                                          std::span<const std::filesystem::path> outputs,
                                          const Retiming& retiming, bool replace);

}  // namespace unbraid
