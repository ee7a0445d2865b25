#pragma once

#include <optional>

#include "dsp/io/ffmpeg.h"
#include "dsp/signal/audio_source.h"

// What a container says about the length of its audio, to be held against what decodes.

namespace unbraid {

/// The length in seconds, if a header states it. A guess from the bit rate or the last stamp does not count.
std::optional<double> stated_seconds(const ffmpeg::Demuxer& input, const AVStream& stream);

/// The frames that the last page of Ogg Vorbis counts. 0 for any other stream.
Frame ogg_vorbis_length(const ffmpeg::Demuxer& input, const AVStream& stream);

/// The most padding that an encoder is believed to add.
constexpr Frame kMaxPadding = 8192;

/// Frames at each end of a stream that its encoder added.
struct Padding {
  Frame leading = 0;
  Frame trailing = 0;
};

/// What FFmpeg has left on the `decoded` frames. `priming` is what has been taken off the start.
Padding padding_of(const ffmpeg::Demuxer& input, const AVStream& stream, const AudioShape& decoded,
                   Frame priming);

/// Whether the file ends before its audio was meant to.
bool is_cut_off(const ffmpeg::Demuxer& input, const AVStream& stream, const AudioShape& decoded);

}  // namespace unbraid
