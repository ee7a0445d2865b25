#include "dsp/io/stream_encoder.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

const char* encoder_name(AudioFormat format) {
  switch (format) {
    case AudioFormat::mp3:
      return "libmp3lame";
    case AudioFormat::ogg:
      return "libvorbis";
    case AudioFormat::opus:
      return "libopus";
    default:
      return "aac";
  }
}

void check_encoded(int status) {
  if (status < 0) throw Error("cannot encode: " + ffmpeg::reason(status));
}

/// AAC keeps FFmpeg's slow default coder: the fast one spends a third of the bit rate on a bass stem.
void set_quality(AVCodecContext& codec, const Encoding& encoding) {
  const int channels = codec.ch_layout.nb_channels;
  const int kilobits = encoding.bitrate_for(channels);
  codec.bit_rate =
      1000 * (encoding.format == AudioFormat::opus ? std::min(kilobits, 256 * channels) : kilobits);
  if (encoding.format == AudioFormat::mp3) codec.compression_level = encoding.mp3_preset;
  if (encoding.format == AudioFormat::ogg && !encoding.bitrate) {
    codec.flags |= AV_CODEC_FLAG_QSCALE;  // a quality suits every sample rate, and a bit rate does not
    codec.global_quality = 8 * FF_QP2LAMBDA;
  }
}

}  // namespace

StreamEncoder::StreamEncoder(const Encoding& encoding, int rate, int channels, bool global_header) {
  const char* const name = encoder_name(encoding.format);
  const AVCodec* const encoder = avcodec_find_encoder_by_name(name);
  if (encoder == nullptr) throw Error(concat("this system's FFmpeg has no ", name, " encoder"));
  codec_ = ffmpeg::own(avcodec_alloc_context3(encoder));
  codec_->sample_rate = rate;
  codec_->time_base = {1, rate};
  codec_->sample_fmt = encoding.format == AudioFormat::opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
  av_channel_layout_default(&codec_->ch_layout, channels);
  codec_->flags |= AV_CODEC_FLAG_BITEXACT | (global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0);
  set_quality(*codec_, encoding);
  if (avcodec_open2(codec_.get(), encoder, nullptr) < 0) {
    throw Error(concat(name_of(encoding.format), " cannot hold ", channels == 1 ? "mono" : "stereo", " at ",
                       rate, " Hz in ", encoding.bitrate_for(channels), " kbit/s; choose another bit rate"));
  }
  waiting_.reshape(channels, codec_->frame_size);
  frame_->format = codec_->sample_fmt;
  frame_->nb_samples = codec_->frame_size;
  av_channel_layout_default(&frame_->ch_layout, channels);
  check_encoded(av_frame_get_buffer(frame_.get(), 0));
}

void StreamEncoder::encode(ConstAudioView audio) {
  for (Frame done = 0; done < audio.frames();) {
    const Frame count = std::min(audio.frames() - done, waiting_.frames() - waiting_frames_);
    copy(audio.frame_range(done, count), waiting_.view().frame_range(waiting_frames_, count));
    done += count;
    waiting_frames_ += count;
    if (waiting_frames_ == waiting_.frames()) send_waiting();
  }
}

void StreamEncoder::flush() {
  if (waiting_frames_ > 0) send_waiting();
  send(nullptr);
  if (codec_->codec_id != AV_CODEC_ID_MP3 || packets_.empty()) return;
  // The muxer takes the padding from the last packet, and FFmpeg counts only what lies within that one.
  AVPacket& last = *packets_.back();
  av_packet_free_side_data(&last);
  constexpr std::size_t kSkipBytes = 10;
  std::uint8_t* const skip = av_packet_new_side_data(&last, AV_PKT_DATA_SKIP_SAMPLES, kSkipBytes);
  if (skip == nullptr) throw std::bad_alloc();
  AV_WL32(skip + 4, received_ * codec_->frame_size - codec_->initial_padding - sent_);
}

void StreamEncoder::send_waiting() {
  check_encoded(av_frame_make_writable(frame_.get()));
  const ConstAudioView audio = waiting_.view().frame_range(0, waiting_frames_);
  const auto plane = [this](int index) { return reinterpret_cast<float*>(frame_->data[index]); };
  if (codec_->sample_fmt == AV_SAMPLE_FMT_FLT) {
    interleave(audio, std::span(plane(0), audio.channels() * audio.frames()));
  } else {
    for (int channel = 0; channel < audio.channels(); ++channel)
      std::ranges::copy(audio[channel], plane(channel));
  }
  frame_->nb_samples = static_cast<int>(audio.frames());
  frame_->pts = sent_;
  sent_ += audio.frames();
  waiting_frames_ = 0;
  send(frame_.get());
}

void StreamEncoder::send(const AVFrame* frame) {
  check_encoded(avcodec_send_frame(codec_.get(), frame));
  for (;;) {
    auto packet = ffmpeg::own(av_packet_alloc());
    const int status = avcodec_receive_packet(codec_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    check_encoded(status);
    ++received_;
    packets_.push_back(std::move(packet));
  }
}

}  // namespace unbraid
