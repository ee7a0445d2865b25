#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "dsp/io/decoder.h"

namespace unbraid {

/// What can be written. `stem` is NI Stems: the mix and four stems in one MP4 file.
enum class AudioFormat { wav, flac, aiff, mp3, ogg, opus, m4a, stem };

inline constexpr std::array kAudioFormats{AudioFormat::wav, AudioFormat::flac, AudioFormat::aiff,
                                          AudioFormat::mp3, AudioFormat::ogg,  AudioFormat::opus,
                                          AudioFormat::m4a, AudioFormat::stem};

constexpr int kMinBitrate = 8;  // kbit/s
constexpr int kMaxBitrate = 512;

/// As a user types it.
std::string_view name_of(AudioFormat format);
std::optional<AudioFormat> format_named(std::string_view name);
/// Without the first dot.
std::string_view extension_of(AudioFormat format);
bool is_lossy(AudioFormat format);

/// How a file is encoded.
struct Encoding {
  AudioFormat format = AudioFormat::wav;
  SampleDepth depth = SampleDepth::int24;  // of a lossless format
  std::optional<int> bitrate;              // kbit/s, of a lossy format; by default, a transparent one
  int mp3_preset = 2;                      // LAME's effort, from 0 (the most) to 9

  /// Whether samples beyond full scale survive, in the file and in a player.
  bool has_headroom() const { return !is_lossy(format) && depth == SampleDepth::float32; }
  /// In kbit/s, for one stream.
  int bitrate_for(int channels) const;
};

/// The nearest that the format can hold.
int nearest_rate(AudioFormat format, int rate);
SampleDepth nearest_depth(AudioFormat format, SampleDepth depth);

/// The size of the audio in a file: exact for WAV and AIFF, and typical for the rest.
std::int64_t estimated_bytes(const Encoding& encoding, const AudioShape& shape);

/// The kind of file that can take a video's picture and subtitles as they are.
struct VideoContainer {
  std::string extension;  // without the dot
  std::string muxer;      // FFmpeg's name for it
  AudioFormat audio = AudioFormat::m4a;
};

VideoContainer video_container_for(const std::filesystem::path& video, const SourceFormat& format);

}  // namespace unbraid
