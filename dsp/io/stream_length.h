#pragma once

#include <optional>

#include "dsp/io/ffmpeg.h"
#include "dsp/signal/audio_source.h"

// What a container says about the length of its audio, to be held against what decodes.

namespace unbraid {

/// The length in seconds, if a header states it. A guess from the bit rate does not count.
std::optional<double> stated_seconds(const ffmpeg::Demuxer& input, const AVStream& stream);

/// The frames that the last page of Ogg Vorbis counts. 0 for any other stream.
Frame ogg_vorbis_length(const ffmpeg::Demuxer& input, const AVStream& stream);

/// How many of the `decoded` frames are an encoder's padding that FFmpeg left on, up to `limit`.
/// `priming` is what it took off the start.
Frame trailing_padding(const ffmpeg::Demuxer& input, const AVStream& stream, const AudioShape& decoded,
                       Frame priming, Frame limit);

/// Whether the file ends before its audio was meant to.
bool is_cut_off(const ffmpeg::Demuxer& input, const AVStream& stream, const AudioShape& decoded);

}  // namespace unbraid
