#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "dsp/signal/audio_source.h"

namespace unbraid {

constexpr int kMinInputRate = 8000;
constexpr int kMaxInputRate = 384000;
constexpr int kMaxInputChannels = 8;
constexpr int kMaxInputHours = 24;

enum class SampleDepth { int16, int24, float32 };

constexpr int bytes_per_sample(SampleDepth depth) {
  return depth == SampleDepth::int16 ? 2 : depth == SampleDepth::int24 ? 3 : 4;
}

/// What a file's headers say.
struct SourceFormat {
  int rate = 0;      // Hz
  int channels = 0;  // in the file, before any downmix
  /// The smallest depth that loses nothing; 24 bits for lossy audio.
  SampleDepth depth = SampleDepth::int24;
  /// An estimate, or 0 if there is none. Only decoding gives the length.
  double seconds = 0;
  bool has_video = false;     // cover art does not count
  std::string container;      // FFmpeg's first name for it, such as "wav", "mov" or "matroska"
  std::string picture_codec;  // FFmpeg's name for it, if there is video

  /// A description of each audio track, such as "Commentary, eng, aac, stereo".
  std::vector<std::string> tracks;
  int track = 0;  // the one that the other fields describe, from 0
  /// The container's time at frame 0. Only decoding gives it.
  std::optional<double> start_seconds;
};

/// Reads only the headers, and finds the format by content. Throws if there is no audio within the limits.
/// `stream` is as in DecodeOptions.
SourceFormat probe_audio(const std::filesystem::path& file, std::optional<int> stream = {});

/// Whether the file is in a known format and has a sound track, even one that is damaged or past a limit.
bool has_audio_stream(const std::filesystem::path& file);

struct DecodeOptions {
  std::stop_token stop;
  /// The share of the file that has been read, on the decoding thread.
  std::function<void(double fraction)> on_progress;
  /// Counted among the audio streams, from 0. By default, the one that a player would pick.
  std::optional<int> stream;
  /// Is given the audio while it is still growing, to listen to, and the headers' estimate of its length. It
  /// may still have an encoder's delay. Called on the decoding thread, and again if mono turns to stereo.
  std::function<void(std::shared_ptr<AudioSource> so_far, double seconds)> on_audio;
};

/// Raised whenever some file decodes to other samples than before. The first revision laid a decoder's frames
/// end to end, and ignored their stamps.
constexpr int kDecoderRevision = 2;

/// From frame `from` of the first revision's audio, the same sound now lies `shift` frames later.
struct TimelineMove {
  Frame from = 0;
  Frame shift = 0;
};

/// How a file's audio differs from the first revision's, in which stored positions may still count.
struct FormerTimeline {
  bool differs = false;             // if only in its length or channels
  std::vector<TimelineMove> moves;  // in order

  /// Where the sound that was at `frame` is now. It is negative if that was an encoder's delay.
  Frame moved(Frame frame) const;
};

struct DecodedAudio {
  /// Mono or stereo, finite, never empty, on the container's timeline, and without the encoder's delay and
  /// padding. It lies in a scratch file, and any number of threads may read it at once.
  std::shared_ptr<AudioSource> audio;
  SourceFormat format;
  /// For the user, a line each: a downmix, damage, a cut-off end. They do not name the file.
  std::vector<std::string> notices;
  FormerTimeline former;
};

/// Decodes all of an audio or video file. It opens no other file and no socket, whatever the name or the
/// contents say.
DecodedAudio decode_audio(const std::filesystem::path& file, const DecodeOptions& options = {});

/// Whether the extension is one of audio files, or of video files.
bool has_audio_extension(const std::filesystem::path& file);
bool has_video_extension(const std::filesystem::path& file);

}  // namespace unbraid
