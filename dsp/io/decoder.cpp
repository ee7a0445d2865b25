#include "dsp/io/decoder.h"

#include <algorithm>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/ffmpeg.h"
#include "dsp/io/stream_decoder.h"
#include "dsp/io/stream_follower.h"
#include "dsp/io/stream_length.h"
#include "dsp/io/timeline.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

bool has_extension_among(const fs::path& file, std::string_view extensions) {
  const std::string extension = lower_case(file.extension().string());
  return extension.size() > 1 && extension.find(' ') == std::string::npos &&
         extensions.find(extension + " ") != std::string_view::npos;
}

SampleDepth depth_of(const AVCodecParameters& codec) {
  const AVCodecDescriptor* const descriptor = avcodec_descriptor_get(codec.codec_id);
  if (descriptor == nullptr || (descriptor->props & AV_CODEC_PROP_LOSSLESS) == 0) return SampleDepth::int24;
  const int container_bits = 8 * av_get_bytes_per_sample(static_cast<AVSampleFormat>(codec.format));
  const int bits = codec.bits_per_raw_sample > 0 ? codec.bits_per_raw_sample : container_bits;
  return bits <= 16 ? SampleDepth::int16 : bits <= 24 ? SampleDepth::int24 : SampleDepth::float32;
}

std::string track_description(const AVStream& stream) {
  const int channels = stream.codecpar->ch_layout.nb_channels;
  std::vector<std::string> parts{printable(ffmpeg::metadata(stream.metadata, "title")),
                                 printable(ffmpeg::metadata(stream.metadata, "language")),
                                 avcodec_get_name(stream.codecpar->codec_id)};
  if (channels == 1) parts.emplace_back("mono");
  if (channels == 2) parts.emplace_back("stereo");
  if (channels > 2) parts.push_back(concat(channels, " channels"));
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "und"; });
  return join(parts, ", ");
}

SourceFormat describe(const ffmpeg::Demuxer& input, const AVStream& stream) {
  const fs::path& file = input.file().path();
  const AVCodecParameters& codec = *stream.codecpar;
  check_not_encrypted(input, stream);
  const int rate = usable_rate(codec.codec_id, codec.sample_rate);
  check_input_limits(file, rate, codec.ch_layout.nb_channels);
  const std::optional<double> stated = stated_seconds(input, stream);
  if (stated.value_or(0) > kMaxInputHours * 3600) {
    throw file_error(file, concat("is longer than the limit of ", kMaxInputHours, " hours"));
  }
  const auto guess = static_cast<double>(std::max<std::int64_t>(input.format().duration, 0)) / AV_TIME_BASE;
  SourceFormat format{.rate = rate,
                      .channels = codec.ch_layout.nb_channels,
                      .depth = depth_of(codec),
                      .seconds = std::clamp(stated.value_or(guess), 0.0, kMaxInputHours * 3600.0),
                      .container = input.container()};
  for (const AVStream* other : input.streams()) {
    if (other == &stream) format.track = static_cast<int>(format.tracks.size());
    if (ffmpeg::is_audio(other)) format.tracks.push_back(track_description(*other));
    if (!format.has_video && ffmpeg::is_video(other) && share_a_programme(input, stream, *other)) {
      format.has_video = true;
      format.picture_codec = avcodec_get_name(other->codecpar->codec_id);
    }
  }
  return format;
}

/// Counted after decoding, since a broadcast's tracks can appear at any time.
std::optional<std::string> other_tracks_notice(const ffmpeg::Demuxer& input, const StreamFollower& follower,
                                               int used) {
  std::vector<std::string> left_out;
  int number = 0;
  for (const AVStream* stream : input.streams()) {
    if (!ffmpeg::is_audio(stream)) continue;
    ++number;
    if (!follower.has_followed(stream->index))
      left_out.push_back(concat(number, " (", track_description(*stream), ")"));
  }
  if (left_out.empty()) return std::nullopt;
  return concat("the file has ", number, " tracks of audio; track ", used + 1, " was used, and not ",
                join(left_out, " or "));
}

}  // namespace

Frame FormerTimeline::moved(Frame frame) const {
  if (moves.empty()) return frame;
  const auto next = std::ranges::upper_bound(moves, frame, {}, &TimelineMove::from);
  return frame + (next == moves.begin() ? 0 : std::prev(next)->shift);
}

SourceFormat probe_audio(const fs::path& file, std::optional<int> stream) {
  ffmpeg::Demuxer input(file);
  input.find_stream_info();
  return describe(input, input.audio_stream(stream));
}

bool has_audio_stream(const fs::path& file) {
  try {
    ffmpeg::Demuxer input(file);
    // Some formats list no streams in their header.
    if ((input.format().ctx_flags & AVFMTCTX_NOHEADER) != 0) input.find_stream_info();
    return std::ranges::any_of(input.streams(), ffmpeg::is_audio);
  } catch (const Error&) {
    return false;
  }
}

DecodedAudio decode_audio(const fs::path& file, const DecodeOptions& options) {
  constexpr int kPacketsPerReport = 256;
  ffmpeg::Demuxer input(file);
  input.find_stream_info();
  const AVStream& stream = input.audio_stream(options.stream);
  SourceFormat format = describe(input, stream);
  for (AVStream* other : input.streams()) {
    if (other != &stream && !is_broadcast(input)) other->discard = AVDISCARD_ALL;
  }

  Timeline timeline(input, stream);
  StreamFollower follower(input, stream);
  const double expected_seconds = format.seconds;
  StreamDecoder decoder(input, stream, std::move(format), timeline.others_start(), options.stop);
  std::shared_ptr<AudioSource> announced;
  const auto decode = [&](AVPacket& packet) {
    decoder.decode(packet);
    if (!options.on_audio || decoder.so_far() == announced || decoder.so_far()->shape().frames == 0) return;
    announced = decoder.so_far();
    options.on_audio(announced, expected_seconds);
  };
  const auto packet = ffmpeg::own(av_packet_alloc());
  for (std::int64_t count = 0; timeline.read(*packet); ++count) {
    throw_if_stopped(options.stop);
    if (packet->size > 0) follower.take(*packet, decode);
    if (options.on_progress && count % kPacketsPerReport == 0) options.on_progress(input.fraction_read());
  }
  follower.finish(decode);
  if (input.has_changed()) throw file_error(file, "changed while it was read; is it still being written?");

  DecodedAudio decoded = decoder.finish();
  if (follower.has_switched()) decoded.former.differs = true;
  if (timeline.leaps(stream.index) > 0) {
    decoded.notices.emplace_back("the file's clock leaps ahead by over a minute, and the parts were joined");
  }
  if (const auto notice = other_tracks_notice(input, follower, decoded.format.track);
      notice && !options.stream) {
    decoded.notices.push_back(*notice);
  }
  return decoded;
}

bool has_audio_extension(const fs::path& file) {
  return has_extension_among(file,
                             ".aac .ac3 .aif .aifc .aiff .alac .amr .ape .au .bwf .caf .dff .dsf .dts .eac3 "
                             ".flac .m4a .m4b .mka .mp2 .mp3 .mpc .oga .ogg .opus .rf64 .shn .spx .tak .tta "
                             ".w64 .wav .wave .weba .wma .wv ");
}

bool has_video_extension(const fs::path& file) {
  return has_extension_among(
      file, ".3gp .asf .avi .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .vob .webm .wmv ");
}

}  // namespace unbraid
