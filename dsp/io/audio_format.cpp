#include "dsp/io/audio_format.h"

#include <algorithm>
#include <cstdlib>

#include "dsp/base/text.h"
#include "dsp/io/ffmpeg.h"

namespace unbraid {
namespace {

constexpr std::array<std::string_view, kAudioFormats.size()> kFormatNames{"wav", "flac", "aiff", "mp3",
                                                                          "ogg", "opus", "m4a",  "stem"};

int nearest_of(std::initializer_list<int> rates, int rate) {
  return std::ranges::min(rates, {}, [rate](int candidate) { return std::abs(candidate - rate); });
}

/// Of a FLAC file's comments, which share one block of under 16 MiB.
std::vector<std::string> drop_largest_fields(Tags& tags) {
  constexpr std::size_t kRoom = 14 << 20;  // the rest is for marks and cues
  const auto size_of = [](const auto& field) {
    std::size_t size = 0;
    for (const std::string& value : field.second) size += 5 + field.first.size() + value.size();
    return size;
  };
  std::size_t total = 0;
  for (const auto& field : tags.fields) total += size_of(field);
  std::vector<std::string> notices;
  while (total > kRoom) {
    const auto largest = std::ranges::max_element(tags.fields, {}, size_of);
    notices.push_back(concat("the tag ", printable(largest->first.substr(0, 80)),
                             " is too large for FLAC, and was dropped"));
    total -= size_of(*largest);
    tags.fields.erase(largest);
  }
  for (const std::vector<Mark>* marks : {&tags.marks, &tags.timed_lyrics}) {
    for (const Mark& mark : *marks) total += 64 + mark.label.size();
  }
  if (total + 2 * tags.serato_cues.size() + 2 * tags.serato_grid.size() > kRoom + (1 << 20)) {
    notices.emplace_back(
        "the chapters, timed lyrics and cue points are too large for FLAC, and were dropped");
    tags = {
        .fields = std::move(tags.fields), .cover = std::move(tags.cover), .ratings = std::move(tags.ratings)};
  }
  return notices;
}

bool holds_codec(const char* muxer, const std::string& codec) {
  const AVCodecDescriptor* const descriptor = avcodec_descriptor_get_by_name(codec.c_str());
  // FFmpeg 5 answers for WebM as it does for Matroska.
  if (std::string_view(muxer) == "webm") return codec == "vp8" || codec == "vp9" || codec == "av1";
  return descriptor != nullptr && avformat_query_codec(av_guess_format(muxer, nullptr, nullptr),
                                                       descriptor->id, FF_COMPLIANCE_NORMAL) == 1;
}

/// With lossy audio. Matroska records the encoder's delay for Opus, and not for AAC.
VideoContainer container_for_picture(const std::string& extension, const SourceFormat& format) {
  const std::string& codec = format.picture_codec;
  if (format.container == "mov") {
    if (extension != ".mov" && holds_codec("mp4", codec)) return {"mp4", "mp4"};
    // FFmpeg has a tag for these in MOV, and yet refuses them.
    const bool only_in_mp4 = codec == "vp8" || codec == "vp9" || codec == "av1";
    if (!only_in_mp4 && holds_codec("mov", codec)) return {"mov", "mov"};
    if (holds_codec("mp4", codec)) return {"mp4", "mp4"};
  }
  if (format.container == "matroska" && extension == ".webm" && holds_codec("webm", codec)) {
    return {"webm", "webm", AudioFormat::opus};
  }
  return {"mkv", "matroska", AudioFormat::opus};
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

std::vector<std::string> fit_tags(Tags& tags, AudioFormat format) {
  constexpr std::size_t kMostXiphChapters = 1000;
  const bool is_ogg = format == AudioFormat::ogg || format == AudioFormat::opus;
  std::vector<std::string> notices;
  if (format == AudioFormat::stem && !tags.marks.empty()) {
    tags.marks.clear();
    notices.emplace_back("markers and chapters were dropped, since an NI Stems file has no track for them");
  }
  if ((is_ogg || format == AudioFormat::flac) && tags.marks.size() > kMostXiphChapters) {
    tags.marks.resize(kMostXiphChapters);
    notices.push_back(
        concat(name_of(format), " holds only the first ", kMostXiphChapters, " markers and chapters"));
  }
  if (is_ogg && !tags.serato_grid.empty()) {
    tags.serato_grid.clear();
    notices.push_back(concat("Serato's beat grid was dropped, since ", name_of(format), " does not hold it"));
  }
  if (format == AudioFormat::flac) std::ranges::move(drop_largest_fields(tags), std::back_inserter(notices));
  return notices;
}

VideoContainer video_container_for(const std::filesystem::path& video, const SourceFormat& format,
                                   std::optional<AudioFormat> lossless) {
  const std::string extension = lower_case(video.extension().string());
  VideoContainer container = container_for_picture(extension, format);
  const bool stays_mp4 = container.muxer == "mp4" && extension == ".m4v";
  container.is_another_kind = extension != "." + container.extension && !stays_mp4;
  if (lossless && container.muxer != "webm") {
    const bool as_pcm = *lossless != AudioFormat::flac && container.muxer != "mp4";
    container.audio = as_pcm ? AudioFormat::wav : AudioFormat::flac;
  }
  return container;
}

}  // namespace unbraid
