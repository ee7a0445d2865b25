#include "app/engine/export/lyrics_file.h"

#include "app/engine/export/unicode.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/lrc.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

std::filesystem::path with_extension(std::filesystem::path file, const char* extension) {
  return file.replace_extension(extension);
}

/// False if other lyrics have that name, and were kept.
bool write_lyrics(const std::filesystem::path& path, const std::string& text, bool replace) {
  if (file_id(path) && !replace) return read_file(path, 2 * kMaxLyricsFileBytes) == text;
  AtomicFile file(path);
  file.draft().write(0, text);
  if (!replace) return file.commit_new();
  file.commit();
  return true;
}

}  // namespace

std::vector<std::string> copy_lyrics_file(const std::filesystem::path& song,
                                          const std::vector<LyricLine>& chosen,
                                          std::span<const std::filesystem::path> outputs,
                                          const Retiming& retiming, bool replace) {
  const std::optional<std::filesystem::path> source = file_beside(song, ".lrc");
  const std::optional<FileId> source_id = source ? file_id(*source) : std::nullopt;
  std::vector<std::string> notices;
  if (!source && chosen.empty()) return notices;
  try {
    std::string text = chosen.empty() ? read_file(*source, kMaxLyricsFileBytes) : lyrics_as_lrc(chosen);
    // Other encodings extend ASCII, and stay as they are.
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      text = "\xef\xbb\xbf" + without_byte_order_mark(text);
    if (const std::size_t dropped = retime_lrc(text, retiming); dropped > 0) {
      notices.push_back(concat("lines of the .lrc file outside the exported range were dropped: ", dropped));
    }
    for (const std::filesystem::path& output : outputs) {
      if (output.empty()) continue;
      const std::filesystem::path path = with_extension(output, ".lrc");
      if (write_lyrics(path, text, replace && (!source_id || file_id(path) != source_id))) continue;
      notices.push_back(file_error(path, "was there already, and may not fit the output").what());
    }
  } catch (const Error& error) {
    notices.push_back(concat("the lyrics were not copied: ", error.what()));
  }
  return notices;
}

}  // namespace unbraid
