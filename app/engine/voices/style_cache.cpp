#include "app/engine/voices/style_cache.h"

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"
#include "dsp/os/housekeeping.h"
#include "dsp/os/user_folders.h"

namespace unbraid::voices {
namespace {

namespace fs = std::filesystem;

fs::path entry_for(const fs::path& file, const Isolation& isolation, const VoiceEncoder& encoder) {
  ContentHash key;
  key.add(concat(version(), ' ', file_revision(file).value_or(""), ' ', encoder.hash, ' ',
                 isolation.excerpt.start, ' ', isolation.excerpt.end.value_or(0)));
  if (const std::optional<Model>& model = isolation.model)
    key.add(concat(' ', model->cache_key(isolation.settings)));
  return cache_folder() / "voices" / (key.hex() + ".npy");
}

}  // namespace

// An empty entry says that the file has no voice.
std::optional<StyleVector> cached_style(const fs::path& file, const Isolation& isolation,
                                        const Listener& listener) {
  const fs::path entry = entry_for(file, isolation, listener.encoder);
  std::error_code missing;
  if (fs::file_size(entry, missing) == 0) return std::nullopt;
  try {
    if (!missing) return load_vector(entry);
  } catch (const Error&) {
    fs::remove(entry, missing);
  }

  const IsolatedVoice voice(file, isolation, listener);
  std::optional<StyleVector> style =
      naming_file(file, [&] { return style_of(voice.vocal(), {listener.encoder, listener.workers}); });
  constexpr std::size_t kMostStyles = 100'000;
  prune_cache(entry.parent_path(), kMostStyles);
  try {
    style ? save_vector(entry, *style) : write_file_atomically(entry, "");
  } catch (const Error&) {
    return style;
  }
  return style;
}

}  // namespace unbraid::voices
