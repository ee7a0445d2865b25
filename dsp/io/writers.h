#pragma once

#include "dsp/io/audio_writer.h"

// The two halves of open_writer.

namespace unbraid {

/// WAV, RF64, AIFF and FLAC, through libsndfile.
std::unique_ptr<AudioWriter> open_lossless_writer(File& file, WriterSetup setup);

/// The rest, and every video, through FFmpeg.
std::unique_ptr<AudioWriter> open_lossy_writer(File& file, WriterSetup setup);

}  // namespace unbraid
