#pragma once

#include <optional>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/io/ffmpeg.h"

namespace unbraid {

/// Carries a video's picture, subtitles, fonts and chapters into another file, without decoding them.
class PictureCopier {
 public:
  /// Adds the streams to `output`, whose header is yet to be written.
  PictureCopier(const std::filesystem::path& video, AVFormatContext& output);

  /// When the first decoded sample of the video's audio is heard, in the output's time. Microseconds.
  std::int64_t audio_start() const { return audio_start_; }

  /// Hands over the packets up to a time in microseconds, or all that are left, each with its time base.
  void copy_until(std::optional<std::int64_t> time, FunctionRef<void(AVPacket&, AVRational)> write);

 private:
  ffmpeg::Demuxer input_;
  std::vector<int> output_streams_;  // for each of the input's; -1 if it is left out
  ffmpeg::Owned<AVPacket> packet_ = ffmpeg::own(av_packet_alloc());
  std::int64_t origin_ = 0;  // the input's time that becomes 0
  std::int64_t audio_start_ = 0;
  std::int64_t reached_ = INT64_MIN;
};

}  // namespace unbraid
