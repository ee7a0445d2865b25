#include "app/engine/song/song.h"

namespace unbraid {

Song open_song(const std::filesystem::path& file, const DecodeOptions& options) {
  Song song{.file = file, .decoded = decode_audio(file, options)};
  song.profile = scan_profile(*song.decoded.audio, options.stop);
  song.tags = read_tags(file);
  return song;
}

}  // namespace unbraid
