#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "dsp/io/retiming.h"

namespace unbraid {

constexpr std::int64_t kMaxLyricsFileBytes = 1 << 20;

/// If the song has an `.lrc` file beside it, gives each output one too, with its times moved. Empty paths are
/// passed over. The song's own is never replaced, and another only if `replace` is set. The outputs are whole
/// by now, so what goes wrong is returned as notices.
std::vector<std::string> copy_lyrics_file(const std::filesystem::path& song,
                                          std::span<const std::filesystem::path> outputs,
                                          const Retiming& retiming, bool replace);

}  // namespace unbraid
