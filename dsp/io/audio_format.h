#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/io/decoder.h"
#include "dsp/io/tags.h"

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

/// The most that AIFF can hold, with room for its tags. A larger WAV file is RF64.
constexpr std::int64_t kMaxAiffAudioBytes = std::int64_t{UINT32_MAX} - (32 << 20);

/// Drops what the format cannot hold, and returns a notice for each kind of thing.
std::vector<std::string> fit_tags(Tags& tags, AudioFormat format);

/// The kind of file that can take a video's picture and subtitles as they are.
struct VideoContainer {
  std::string extension;  // without the dot
  std::string muxer;      // FFmpeg's name for it
  /// The codec: AAC for `m4a`, and PCM for `wav`. In MP4 and MOV, `flac` stands for ALAC.
  AudioFormat audio = AudioFormat::m4a;
  bool is_another_kind = false;  // than the input's
};

/// The input's own kind of container if that can hold its picture, or else the nearest. The audio is as near
/// to `lossless` as that container allows.
VideoContainer video_container_for(const std::filesystem::path& video, const SourceFormat& format,
                                   std::optional<AudioFormat> lossless = {});

}  // namespace unbraid
