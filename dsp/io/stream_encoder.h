#pragma once

#include <vector>

#include "dsp/io/audio_format.h"
#include "dsp/io/ffmpeg.h"

namespace unbraid {

/// One mono or stereo stream in a lossy codec: samples in, packets out. Times are in frames.
class StreamEncoder {
 public:
  /// `global_header` is whether the container keeps the codec's set-up apart from its packets.
  StreamEncoder(const Encoding& encoding, int rate, int channels, bool global_header);

  const AVCodecContext& codec() const { return *codec_; }

  void encode(ConstAudioView audio);
  void flush();

  /// Those that are ready, oldest first. The caller takes them away.
  std::vector<ffmpeg::Owned<AVPacket>>& packets() { return packets_; }

 private:
  void send_waiting();
  void send(const AVFrame* frame);

  ffmpeg::Owned<AVCodecContext> codec_;
  ffmpeg::Owned<AVFrame> frame_ = ffmpeg::own(av_frame_alloc());
  AudioBuffer waiting_;  // one of the codec's frames
  Frame waiting_frames_ = 0;
  Frame sent_ = 0;
  std::int64_t received_ = 0;  // packets
  std::vector<ffmpeg::Owned<AVPacket>> packets_;
};

}  // namespace unbraid
