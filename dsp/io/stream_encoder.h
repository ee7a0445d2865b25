#pragma once

#include <vector>

#include "dsp/io/audio_format.h"
#include "dsp/io/ffmpeg.h"

namespace unbraid {

/// One mono or stereo stream in one of FFmpeg's codecs: samples in, packets out. Times are in frames.
class StreamEncoder {
 public:
  /// A lossless format stands for a codec as in VideoContainer. `dither_seed` is as in WriterSetup.
  StreamEncoder(const Encoding& encoding, int rate, int channels, const AVOutputFormat& container,
                std::uint32_t dither_seed);

  const AVCodecContext& codec() const { return *codec_; }

  void encode(ConstAudioView audio);
  void flush();

  /// Those that are ready, oldest first. The caller takes them away.
  std::vector<ffmpeg::Owned<AVPacket>>& packets() { return packets_; }

 private:
  void send_waiting();
  void fill_with_integers(ConstAudioView audio);
  void send(const AVFrame* frame);

  SampleDepth depth_;
  std::uint32_t dither_seed_;
  std::vector<std::int32_t> integers_;
  ffmpeg::Owned<AVCodecContext> codec_;
  ffmpeg::Owned<AVFrame> frame_ = ffmpeg::own(av_frame_alloc());
  AudioBuffer waiting_;  // one of the codec's frames
  Frame waiting_frames_ = 0;
  Frame sent_ = 0;
  std::int64_t received_ = 0;  // packets
  std::vector<ffmpeg::Owned<AVPacket>> packets_;
};

}  // namespace unbraid
