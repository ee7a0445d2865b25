#pragma once

#include <filesystem>
#include <memory>

#include "app/plugin/core/job.h"
#include "dsp/os/atomic_file.h"
#include "dsp/signal/audio_source.h"

namespace unbraid::plugin {

/// A mono or stereo WAV, AIFF, FLAC or Ogg Vorbis file, whatever its name. Null for any other kind.
std::unique_ptr<AudioSource> open_plain_audio(const std::filesystem::path& file);

/// Writes floats, with a BWF timestamp that lets a host put the file back at `position`. It is not committed.
void write_bwf(AudioSource& audio, Frame position, AtomicFile& file, const Job::Progress& progress,
               const std::stop_token& stop);

}  // namespace unbraid::plugin
