#pragma once

#include <filesystem>

#include "dsp/io/decoder.h"
#include "dsp/io/tags.h"
#include "dsp/signal/profile.h"

namespace unbraid {

/// A recording, with all that must be known of it before it can be separated.
struct Song {
  std::filesystem::path file;
  DecodedAudio decoded;
  Profile profile;
  Tags tags;

  AudioShape shape() const { return decoded.audio->shape(); }
};

/// Decodes all of a file, measures it, and reads its tags. A failure names the file.
Song open_song(const std::filesystem::path& file, const DecodeOptions& options = {});

}  // namespace unbraid
