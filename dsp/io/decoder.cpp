#include "dsp/io/decoder.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/ffmpeg.h"
#include "dsp/io/frame_spooler.h"
#include "dsp/io/stream_length.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

bool has_extension_among(const fs::path& file, std::string_view extensions) {
  const std::string extension = lower_case(file.extension().string());
  return extension.size() > 1 && extension.find(' ') == std::string::npos &&
         extensions.find(extension + " ") != std::string_view::npos;
}

void check_limits(const fs::path& file, int rate, int channels, double seconds) {
  if (rate <= 0 || channels <= 0) throw file_error(file, "holds no audio that can be decoded");
  if (rate < kMinInputRate || rate > kMaxInputRate) {
    throw file_error(file, concat("has a sample rate of ", rate, " Hz; the limits are ", kMinInputRate,
                                  " and ", kMaxInputRate));
  }
  if (channels > kMaxInputChannels) {
    throw file_error(file, concat("has ", channels, " channels; the limit is ", kMaxInputChannels));
  }
  if (seconds > kMaxInputHours * 3600) {
    throw file_error(file, concat("is longer than the limit of ", kMaxInputHours, " hours"));
  }
}

SampleDepth depth_of(const AVCodecParameters& codec) {
  const AVCodecDescriptor* const descriptor = avcodec_descriptor_get(codec.codec_id);
  if (descriptor == nullptr || (descriptor->props & AV_CODEC_PROP_LOSSLESS) == 0) return SampleDepth::int24;
  const int container_bits = 8 * av_get_bytes_per_sample(static_cast<AVSampleFormat>(codec.format));
  const int bits = codec.bits_per_raw_sample > 0 ? codec.bits_per_raw_sample : container_bits;
  return bits <= 16 ? SampleDepth::int16 : bits <= 24 ? SampleDepth::int24 : SampleDepth::float32;
}

SourceFormat describe(const ffmpeg::Demuxer& input, const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  const std::optional<double> stated = stated_seconds(input, stream);
  check_limits(input.file().path(), codec.sample_rate, codec.ch_layout.nb_channels, stated.value_or(0));
  const auto guess = static_cast<double>(std::max<std::int64_t>(input.format().duration, 0)) / AV_TIME_BASE;
  return {.rate = codec.sample_rate,
          .channels = codec.ch_layout.nb_channels,
          .depth = depth_of(codec),
          .seconds = std::clamp(stated.value_or(guess), 0.0, kMaxInputHours * 3600.0),
          .has_video = std::ranges::any_of(input.streams(), ffmpeg::is_video),
          .container = input.container()};
}

/// Decodes one stream's packets in order.
class StreamDecoder {
 public:
  StreamDecoder(const ffmpeg::Demuxer& input, const AVStream& stream)
      : input_(input), file_(input.file().path()), stream_(stream) {
    const AVCodec* const codec = avcodec_find_decoder(stream.codecpar->codec_id);
    codec_ = ffmpeg::own(avcodec_alloc_context3(codec));
    codec_->pkt_timebase = stream.time_base;
    if (codec == nullptr || avcodec_parameters_to_context(codec_.get(), stream.codecpar) < 0 ||
        avcodec_open2(codec_.get(), codec, nullptr) < 0) {
      throw file_error(
          file_, concat("its codec, ", avcodec_get_name(stream.codecpar->codec_id), ", cannot be decoded"));
    }
  }

  void decode(AVPacket& packet) {
    const Frame before = spooler_ ? spooler_->frames() : 0;
    // Two counts of frames: to drop from the packet's start, and from its end.
    std::size_t size = 0;
    std::uint8_t* const skip = av_packet_get_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
    if (size >= 8) {
      if (!spooler_) priming_ = AV_RL32(skip);
      // FFmpeg drops too much from Vorbis that fits one page, so that end is left to trailing_padding().
      const Frame left = ogg_vorbis_length(input_, stream_) - before;
      if (left > 0 && left <= FrameSpooler::kMaxTrim) AV_WL32(skip + 4, 0);
    }
    const bool failed = avcodec_send_packet(codec_.get(), &packet) < 0 || !receive_frames();
    if (failed && spooler_ && spooler_->frames() == before) {
      const Frame frames = av_rescale_q(packet.duration, stream_.time_base, {1, spooler_->rate()});
      gap_ += std::clamp<Frame>(frames, 0, spooler_->rate());
    }
  }

  DecodedAudio finish(SourceFormat format) {
    avcodec_send_packet(codec_.get(), nullptr);
    receive_frames();
    if (!spooler_) throw file_error(file_, "holds no samples");
    const AudioShape decoded{spooler_->rate(), format.channels, spooler_->frames()};
    const Frame padding = trailing_padding(input_, stream_, decoded, priming_, FrameSpooler::kMaxTrim);
    DecodedAudio result{spooler_->finish(padding), std::move(format), {}};
    result.format.rate = decoded.rate;
    result.format.seconds = result.audio->shape().seconds();

    std::vector<std::string>& notices = result.notices;
    if (decoded.channels > 2) {
      notices.push_back(
          concat(decoded.channels, " channels were mixed down to stereo, with the centre kept"));
    }
    if (const std::int64_t count = spooler_->repaired_samples(); count > 0) {
      notices.push_back(concat("samples that were not finite became zero: ", count));
    }
    if (damaged_ > 0) {
      const double seconds = static_cast<double>(damaged_) / decoded.rate;
      notices.push_back(concat("the file is damaged: ", fixed(seconds, 2), " s became silence"));
    }
    if (is_cut_off(input_, stream_, decoded)) {
      notices.push_back(concat("the file is cut off or damaged: only ", fixed(decoded.seconds(), 2),
                               " s could be decoded"));
    }
    return result;
  }

 private:
  /// False if the decoder met damage.
  bool receive_frames() {
    int status = 0;
    while ((status = avcodec_receive_frame(codec_.get(), frame_.get())) >= 0) {
      if (frame_->nb_samples <= 0) continue;
      const double seconds = spooler_ ? static_cast<double>(spooler_->frames() + gap_) / spooler_->rate() : 0;
      check_limits(file_, frame_->sample_rate, frame_->ch_layout.nb_channels, seconds);
      if (!spooler_) spooler_.emplace(*frame_);
      // Silence keeps what follows in time. Damage that nothing follows is usually a tag, and is dropped.
      damaged_ += gap_;
      if (gap_ > 0) spooler_->append_silence(std::exchange(gap_, 0));
      spooler_->append(*frame_);
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF;
  }

  const ffmpeg::Demuxer& input_;
  const fs::path& file_;
  const AVStream& stream_;
  ffmpeg::Owned<AVCodecContext> codec_;
  ffmpeg::Owned<AVFrame> frame_ = ffmpeg::own(av_frame_alloc());
  std::optional<FrameSpooler> spooler_;
  Frame priming_ = 0;
  Frame gap_ = 0;  // frames that failed to decode since the last good one
  Frame damaged_ = 0;
};

}  // namespace

SourceFormat probe_audio(const fs::path& file) {
  ffmpeg::Demuxer input(file);
  input.find_stream_info();
  return describe(input, input.audio_stream());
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
  for (AVStream* other : input.streams())
    other->discard = other == &stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;

  StreamDecoder decoder(input, stream);
  const auto packet = ffmpeg::own(av_packet_alloc());
  for (std::int64_t count = 0; input.read(*packet); ++count) {
    throw_if_stopped(options.stop);
    if (packet->stream_index == stream.index && packet->size > 0) decoder.decode(*packet);
    if (options.on_progress && count % kPacketsPerReport == 0) options.on_progress(input.fraction_read());
  }
  return decoder.finish(std::move(format));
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
