#include "dsp/io/stream_encoder.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/quantise.h"

namespace unbraid {
namespace {

const char* encoder_name(const Encoding& encoding, const AVOutputFormat& container) {
  switch (encoding.format) {
    case AudioFormat::wav:
      if (encoding.depth == SampleDepth::float32) return "pcm_f32le";
      return encoding.depth == SampleDepth::int16 ? "pcm_s16le" : "pcm_s24le";
    case AudioFormat::flac:
      return std::string_view(container.name) == "matroska" ? "flac" : "alac";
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

AVSampleFormat sample_format(const Encoding& encoding, AVCodecID codec) {
  if (codec == AV_CODEC_ID_OPUS || codec == AV_CODEC_ID_PCM_F32LE) return AV_SAMPLE_FMT_FLT;
  if (is_lossy(encoding.format)) return AV_SAMPLE_FMT_FLTP;
  const AVSampleFormat packed = encoding.depth == SampleDepth::int16 ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_S32;
  return codec == AV_CODEC_ID_ALAC ? av_get_planar_sample_fmt(packed) : packed;
}

void check_encoded(int status) {
  if (status < 0) throw Error("cannot encode: " + ffmpeg::reason(status));
}

/// AAC keeps FFmpeg's slow default coder: the fast one spends a third of the bit rate on a bass stem.
void set_quality(AVCodecContext& codec, const Encoding& encoding) {
  if (!is_lossy(encoding.format)) {
    codec.bits_per_raw_sample = 8 * bytes_per_sample(encoding.depth);
    return;
  }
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

StreamEncoder::StreamEncoder(const Encoding& encoding, int rate, int channels,
                             const AVOutputFormat& container, std::uint32_t dither_seed)
    : depth_(encoding.depth), dither_seed_(dither_seed) {
  const char* const name = encoder_name(encoding, container);
  const bool global_header = (container.flags & AVFMT_GLOBALHEADER) != 0;
  const AVCodec* const encoder = avcodec_find_encoder_by_name(name);
  if (encoder == nullptr) throw Error(concat("this system's FFmpeg has no ", name, " encoder"));
  codec_ = ffmpeg::own(avcodec_alloc_context3(encoder));
  codec_->sample_rate = rate;
  codec_->time_base = {1, rate};
  codec_->sample_fmt = sample_format(encoding, encoder->id);
  av_channel_layout_default(&codec_->ch_layout, channels);
  codec_->flags |= AV_CODEC_FLAG_BITEXACT | (global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0);
  set_quality(*codec_, encoding);
  if (avcodec_open2(codec_.get(), encoder, nullptr) < 0) {
    throw Error(concat(name_of(encoding.format), " cannot hold ", channels == 1 ? "mono" : "stereo", " at ",
                       rate, " Hz in ", encoding.bitrate_for(channels), " kbit/s; choose another bit rate"));
  }
  constexpr int kPcmFrames = 1024;  // that codec takes any number
  const int frame_size = codec_->frame_size > 0 ? codec_->frame_size : kPcmFrames;
  waiting_.reshape(channels, frame_size);
  frame_->format = codec_->sample_fmt;
  frame_->nb_samples = frame_size;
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
  } else if (codec_->sample_fmt == AV_SAMPLE_FMT_FLTP) {
    for (int channel = 0; channel < audio.channels(); ++channel)
      std::ranges::copy(audio[channel], plane(channel));
  } else {
    fill_with_integers(audio);
  }
  frame_->nb_samples = static_cast<int>(audio.frames());
  frame_->pts = sent_;
  sent_ += audio.frames();
  waiting_frames_ = 0;
  send(frame_.get());
}

void StreamEncoder::fill_with_integers(ConstAudioView audio) {
  const bool planar = av_sample_fmt_is_planar(codec_->sample_fmt) != 0;
  integers_.resize(audio.frames());
  for (int channel = 0; channel < audio.channels(); ++channel) {
    quantise(audio[channel], depth_, 2 * dither_seed_ + channel, sent_, integers_);
    std::uint8_t* const plane = frame_->data[planar ? channel : 0];
    for (Frame frame = 0; frame < audio.frames(); ++frame) {
      const Frame at = planar ? frame : frame * audio.channels() + channel;
      if (depth_ == SampleDepth::int16) {
        reinterpret_cast<std::int16_t*>(plane)[at] = static_cast<std::int16_t>(integers_[frame]);
      } else {
        reinterpret_cast<std::int32_t*>(plane)[at] =
            integers_[frame] * 256;  // FFmpeg keeps 24 bits at the top
      }
    }
  }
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
