#include "dsp/io/stream_decoder.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <cmath>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/stream_length.h"
#include "dsp/io/timeline.h"

namespace unbraid {
namespace {

constexpr const char* kEncrypted = "is encrypted, so only the program that it was sold for can play it";

/// A stretch of audio that it keeps alive.
class TrimmedAudio final : public AudioSource {
 public:
  TrimmedAudio(std::shared_ptr<AudioSource> whole, const Padding& padding)
      : whole_(std::move(whole)), first_(padding.leading), shape_(whole_->shape()) {
    shape_.frames -= padding.leading + padding.trailing;
  }

  AudioShape shape() const override { return shape_; }

 private:
  void read_inside(Frame start, AudioView out) override { whole_->read(first_ + start, out); }

  std::shared_ptr<AudioSource> whole_;
  Frame first_;
  AudioShape shape_;
};

std::optional<StampRules> stamp_rules(const ffmpeg::Demuxer& input, const AVStream& stream, bool has_picture,
                                      std::optional<std::int64_t> others_start) {
  // For the rest, FFmpeg makes stamps up by counting packets.
  constexpr const char* kStamped = "asf,avi,flac,flv,matroska,mov,mpeg,mpegts,mxf,ogg";
  const std::string container = input.container();
  if (av_match_name(container.c_str(), kStamped) == 0) return std::nullopt;
  StampRules rules{.counts_from_zero = counts_from_zero(input),
                   .has_picture = has_picture,
                   .rounding = std::min(av_q2d(stream.time_base), 0.001),
                   .least_step = 0.008};
  if (others_start) rules.others_start = static_cast<double>(*others_start) / AV_TIME_BASE;
  const AVCodecParameters& codec = *stream.codecpar;
  if ((container == "asf" || container == "avi") && codec.bit_rate > 0) {
    // Their packets are blocks of one size, which a codec's frames straddle.
    const double block_seconds = 8.0 * codec.block_align / static_cast<double>(codec.bit_rate);
    rules.least_step = std::max(rules.least_step, 0.9 * block_seconds);
  }
  return rules;
}

}  // namespace

int usable_rate(AVCodecID codec, int rate) {
  const std::string_view name = avcodec_get_name(codec);
  while (rate > kMaxInputRate && (name.starts_with("dsd_") || name == "dst")) rate /= 2;
  return rate;
}

void check_input_limits(const std::filesystem::path& file, int rate, int channels) {
  if (rate <= 0 || channels <= 0) throw file_error(file, "holds no audio that can be decoded");
  if (rate < kMinInputRate || rate > kMaxInputRate) {
    throw file_error(file, concat("has a sample rate of ", rate, " Hz; the limits are ", kMinInputRate,
                                  " and ", kMaxInputRate));
  }
  if (channels > kMaxInputChannels) {
    throw file_error(file, concat("has ", channels, " channels; the limit is ", kMaxInputChannels));
  }
}

void check_not_encrypted(const ffmpeg::Demuxer& input, const AVStream& stream) {
  // Apple's FairPlay, Audible, WebM and Windows Media. MP4's common encryption shows only in its packets.
  const std::uint32_t tag = stream.codecpar->codec_tag;
  if (tag == MKTAG('d', 'r', 'm', 's') || tag == MKTAG('a', 'a', 'v', 'd') ||
      !ffmpeg::metadata(stream.metadata, "enc_key_id").empty() ||
      !ffmpeg::metadata(input.format().metadata, "ASF_Protection_Type").empty()) {
    throw file_error(input.file().path(), kEncrypted);
  }
}

StreamDecoder::StreamDecoder(const ffmpeg::Demuxer& input, const AVStream& stream, SourceFormat format,
                             std::optional<std::int64_t> others_start, std::stop_token stop)
    : input_(input),
      file_(input.file().path()),
      first_stream_(stream),
      format_(std::move(format)),
      stop_(std::move(stop)),
      rules_(stamp_rules(input, stream, format_.has_video, others_start)) {
  open_codec(stream);
}

void StreamDecoder::decode(AVPacket& packet) {
  if (av_packet_get_side_data(&packet, AV_PKT_DATA_ENCRYPTION_INFO, nullptr) != nullptr) {
    throw file_error(file_, kEncrypted);
  }
  const AVStream& stream = *input_.streams()[packet.stream_index];
  if (&stream != stream_ || stream.codecpar->codec_id != codec_id_) {
    drain_codec();
    open_codec(stream);
  }
  read_skip(packet);
  const double before = placer_ ? placer_->decoded_seconds() : 0;
  if (avcodec_send_packet(codec_.get(), &packet) >= 0 && receive_frames()) return;
  met_damage_ = true;
  if (placer_ && placer_->decoded_seconds() == before) {
    const Frame frames = av_rescale_q(packet.duration, stream.time_base, {1, spooler_->rate()});
    gap_ += std::clamp<Frame>(frames, 0, spooler_->rate());
  }
}

DecodedAudio StreamDecoder::finish() {
  drain_codec();
  if (!placer_)
    throw file_error(file_, met_damage_ ? "is damaged: none of its audio decodes" : "holds no samples");
  placer_->finish();
  std::shared_ptr<AudioSource> spooled = spooler_->finish();
  if (spooled->shape().frames == 0) throw file_error(file_, "holds no samples");

  // The container's lengths count from the track's own start.
  const Frame lead = placer_->lead();
  AudioShape content = spooled->shape();
  content.frames -= std::max<Frame>(lead, 0);
  const Frame priming = priming_ + std::max<Frame>(-lead, 0);
  const Padding padding =
      placer_->was_resampled() ? Padding{} : padding_of(input_, first_stream_, content, priming);

  DecodedAudio result{.audio = std::make_shared<TrimmedAudio>(std::move(spooled), padding),
                      .format = format_,
                      .notices = notices(content),
                      .former = {.moves = placer_->moves()}};
  result.format.rate = content.rate;
  result.format.seconds = result.audio->shape().seconds();
  if (rules_) result.format.start_seconds = placer_->origin();
  const bool is_repaired = !input_.repair().patches.empty();
  // Only a repair lets FFmpeg see such a file's delay.
  const Frame newly_dropped = padding.leading + (is_repaired ? priming_ : 0);
  if (newly_dropped > 0) result.former.moves = {{0, -newly_dropped}};
  result.former.differs = is_repaired || !result.former.moves.empty() || content.channels > first_channels_;
  return result;
}

void StreamDecoder::open_codec(const AVStream& stream) {
  stream_ = &stream;
  codec_id_ = stream.codecpar->codec_id;
  const AVCodec* const codec = avcodec_find_decoder(codec_id_);
  codec_ = ffmpeg::own(avcodec_alloc_context3(codec));
  codec_->pkt_timebase = stream.time_base;
  if (codec == nullptr || avcodec_parameters_to_context(codec_.get(), stream.codecpar) < 0 ||
      avcodec_open2(codec_.get(), codec, nullptr) < 0) {
    throw file_error(file_, concat("its codec, ", avcodec_get_name(codec_id_), ", cannot be decoded"));
  }
}

void StreamDecoder::drain_codec() {
  avcodec_send_packet(codec_.get(), nullptr);
  receive_frames();
}

void StreamDecoder::read_skip(AVPacket& packet) {
  // Two counts of frames: to drop from the packet's start, and from its end.
  std::size_t size = 0;
  std::uint8_t* const skip = av_packet_get_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
  if (size < 8) return;
  if (!placer_) priming_ = AV_RL32(skip);
  // FFmpeg drops too much from Vorbis that fits one page, so that end is left to padding_of().
  const Frame done = placer_ ? std::llround(placer_->decoded_seconds() * spooler_->rate()) : 0;
  const Frame left = ogg_vorbis_length(input_, *stream_) - done;
  if (left > 0 && left <= kMaxPadding) AV_WL32(skip + 4, 0);
}

bool StreamDecoder::receive_frames() {
  for (;;) {
    auto frame = ffmpeg::own(av_frame_alloc());
    const int status = avcodec_receive_frame(codec_.get(), frame.get());
    if (status < 0) return status == AVERROR(EAGAIN) || status == AVERROR_EOF;
    if (frame->nb_samples > 0) take(std::move(frame));
  }
}

void StreamDecoder::take(ffmpeg::Owned<AVFrame> frame) {
  const int rate = usable_rate(codec_id_, frame->sample_rate);
  const int channels = frame->ch_layout.nb_channels;
  check_input_limits(file_, rate, channels);
  if (!placer_) {
    first_channels_ = channels;
    spooler_.emplace(file_, rate, channels, stop_);
    placer_.emplace(*spooler_, rules_.value_or(StampRules{}));
  }
  format_.channels = std::max(format_.channels, channels);
  highest_rate_ = std::max(highest_rate_, frame->sample_rate);

  std::optional<double> stamp;
  if (rules_ && ffmpeg::microseconds(frame->pts, *stream_)) {
    stamp = static_cast<double>(frame->pts) * av_q2d(stream_->time_base);
  }
  // Silence keeps what follows in time. Damage that nothing follows is usually a tag, and is dropped.
  damaged_ += gap_;
  const double lost = static_cast<double>(std::exchange(gap_, 0)) / spooler_->rate();
  placer_->add(std::move(frame), stamp, lost);
}

std::vector<std::string> StreamDecoder::notices(const AudioShape& content) const {
  std::vector<std::string> notices = placer_->notices();
  if (!input_.repair().notice.empty()) notices.push_back(input_.repair().notice);
  if (format_.channels > 2) {
    notices.push_back(concat(format_.channels, " channels were mixed down to stereo, with the centre kept"));
  }
  if (highest_rate_ > content.rate) {
    notices.push_back(concat("audio at ", highest_rate_, " Hz was converted to ", content.rate, " Hz"));
  }
  if (spooler_->has_opposed_channels()) {
    notices.emplace_back(
        "the channels have opposite polarity, which separates badly; invert one of them first");
  }
  if (const std::int64_t count = spooler_->repaired_samples(); count > 0) {
    notices.push_back(concat("samples that were not finite became zero: ", count));
  }
  if (damaged_ > 0) {
    const double seconds = static_cast<double>(damaged_) / content.rate;
    notices.push_back(concat("the file is damaged: ", fixed(seconds, 2), " s became silence"));
  }
  if (is_cut_off(input_, first_stream_, content)) {
    notices.push_back(
        concat("the file is cut off or damaged: only ", fixed(content.seconds(), 2), " s could be decoded"));
  }
  return notices;
}

}  // namespace unbraid
