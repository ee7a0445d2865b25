#pragma once

#include <optional>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/io/audio_writer.h"
#include "dsp/io/stream_follower.h"
#include "dsp/io/timeline.h"

namespace unbraid {

/// Carries a video's picture, subtitles, fonts and chapters into another file, without decoding them. The
/// output's time 0 is frame 0 of the decoded audio.
class PictureCopier {
 public:
  using Write = FunctionRef<void(AVPacket&, AVRational)>;

  /// Adds the streams to `output`, whose header is yet to be written.
  PictureCopier(const PictureSource& source, AVFormatContext& output);

  /// Hands over the packets up to a time in microseconds, or all that are left, each with its time base.
  void copy_until(std::optional<std::int64_t> time, Write write);

 private:
  struct Copy {
    int index = -1;  // in the output; -1 if the stream is left out
    std::int64_t last_dts = AV_NOPTS_VALUE;
  };

  void hand_over(AVPacket& packet, int source, Write write);

  ffmpeg::Demuxer input_;
  std::optional<Timeline> timeline_;
  std::optional<StreamFollower> follower_;  // of a broadcast's picture, which is stream `picture_`
  int picture_ = -1;
  std::vector<Copy> copies_;  // for each of the input's streams
  ffmpeg::Owned<AVPacket> packet_ = ffmpeg::own(av_packet_alloc());
  std::int64_t origin_ = 0;  // the input's time that becomes 0
  std::int64_t reached_ = INT64_MIN;
};

}  // namespace unbraid
