#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>

#include "dsp/io/decoder.h"
#include "dsp/io/frame_placer.h"

namespace unbraid {

/// The rate at which a codec's audio is kept. Fast DSD is halved until it is within the limit.
int usable_rate(AVCodecID codec, int rate);

// Both throw an Error that names the file.
void check_input_limits(const std::filesystem::path& file, int rate, int channels);
void check_not_encrypted(const ffmpeg::Demuxer& input, const AVStream& stream);

/// Decodes one track's packets in order, onto the container's timeline.
class StreamDecoder {
 public:
  /// `format` is what the headers say of `stream`, and `others_start` is the Timeline's.
  StreamDecoder(const ffmpeg::Demuxer& input, const AVStream& stream, SourceFormat format,
                std::optional<std::int64_t> others_start, std::stop_token stop);

  /// The packet may be of a stream that has taken over from the first.
  void decode(AVPacket& packet);
  /// Null until a frame has been decoded.
  std::shared_ptr<AudioSource> so_far() const { return spooler_ ? spooler_->so_far() : nullptr; }
  DecodedAudio finish();

 private:
  void open_codec(const AVStream& stream);
  void drain_codec();
  void read_skip(AVPacket& packet);
  /// False if the decoder met damage.
  bool receive_frames();
  void take(ffmpeg::Owned<AVFrame> frame);
  std::vector<std::string> notices(const AudioShape& content) const;

  const ffmpeg::Demuxer& input_;
  const std::filesystem::path& file_;
  const AVStream& first_stream_;
  SourceFormat format_;
  std::stop_token stop_;
  std::optional<StampRules> rules_;  // none if the container has no stamps of its own

  const AVStream* stream_ = nullptr;  // the one that `codec_` decodes
  AVCodecID codec_id_ = AV_CODEC_ID_NONE;
  ffmpeg::Owned<AVCodecContext> codec_;
  std::optional<FrameSpooler> spooler_;  // both from the first frame on
  std::optional<FramePlacer> placer_;

  int first_channels_ = 0;
  int highest_rate_ = 0;
  bool met_damage_ = false;
  Frame priming_ = 0;
  Frame gap_ = 0;  // frames that failed to decode since the last good one
  Frame damaged_ = 0;
};

}  // namespace unbraid
