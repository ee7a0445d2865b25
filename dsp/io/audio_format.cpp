#include "dsp/io/audio_format.h"

#include <algorithm>
#include <cstdlib>

#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr std::array<std::string_view, kAudioFormats.size()> kFormatNames{"wav", "flac", "aiff", "mp3",
                                                                          "ogg", "opus", "m4a",  "stem"};

int nearest_of(std::initializer_list<int> rates, int rate) {
  return std::ranges::min(rates, {}, [rate](int candidate) { return std::abs(candidate - rate); });
}

}  // namespace

std::string_view name_of(AudioFormat format) {
  return kFormatNames[static_cast<std::size_t>(format)];
}

std::optional<AudioFormat> format_named(std::string_view name) {
  for (const AudioFormat format : kAudioFormats) {
    if (name == name_of(format)) return format;
  }
  return std::nullopt;
}

std::string_view extension_of(AudioFormat format) {
  return format == AudioFormat::stem ? "stem.mp4" : name_of(format);
}

bool is_lossy(AudioFormat format) {
  return format != AudioFormat::wav && format != AudioFormat::flac && format != AudioFormat::aiff;
}

int Encoding::bitrate_for(int channels) const {
  if (bitrate) return *bitrate;
  if (format == AudioFormat::mp3) return 320;
  return channels * (format == AudioFormat::opus ? 96 : 128);
}

int nearest_rate(AudioFormat format, int rate) {
  switch (format) {
    case AudioFormat::mp3:
      return nearest_of({48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000}, rate);
    case AudioFormat::m4a:
    case AudioFormat::stem:
      return nearest_of({96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000},
                        rate);
    case AudioFormat::ogg:
      return std::min(rate, 192000);
    case AudioFormat::opus:
      return 48000;  // it takes some lower rates, but always plays at this one
    case AudioFormat::flac:
      return rate > 65535 ? (rate + 5) / 10 * 10 : rate;  // a frame's header counts those in tens
    default:
      return rate;
  }
}

SampleDepth nearest_depth(AudioFormat format, SampleDepth depth) {
  return format == AudioFormat::flac && depth == SampleDepth::float32 ? SampleDepth::int24 : depth;
}

std::int64_t estimated_bytes(const Encoding& encoding, const AudioShape& shape) {
  if (is_lossy(encoding.format)) {
    const int kilobits = encoding.format == AudioFormat::stem ? 5 * encoding.bitrate_for(2)
                                                              : encoding.bitrate_for(shape.channels);
    return static_cast<std::int64_t>(shape.seconds() * kilobits * 1000 / 8);
  }
  const std::int64_t bytes = shape.frames * shape.channels * bytes_per_sample(encoding.depth);
  return encoding.format == AudioFormat::flac ? bytes * 3 / 5 : bytes;
}

VideoContainer video_container_for(const std::filesystem::path& video, const SourceFormat& format) {
  const std::string extension = lower_case(video.extension().string());
  if (format.container == "mov")
    return extension == ".mov" ? VideoContainer{"mov", "mov"} : VideoContainer{"mp4", "mp4"};
  // Matroska records the encoder's delay for Opus, and not for AAC.
  if (format.container == "matroska" && extension == ".webm") return {"webm", "webm", AudioFormat::opus};
  return {"mkv", "matroska", AudioFormat::opus};
}

}  // namespace unbraid
