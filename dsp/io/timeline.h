#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "dsp/io/ffmpeg.h"

namespace unbraid {

/// Whether the container is made for broadcast, so that its clock may jump and its streams may come and go.
bool is_broadcast(const ffmpeg::Demuxer& input);

/// Whether the container's time 0 is where playing starts, so that what lies before it is not to be heard.
bool counts_from_zero(const ffmpeg::Demuxer& input);

/// Whether two streams are played together. A transport stream can hold several programmes.
bool share_a_programme(const ffmpeg::Demuxer& input, const AVStream& first, const AVStream& second);

/// Reads a file's packets on one clock that never jumps. The decoder and the copier of the picture each use
/// one, which is how they agree on where a sound belongs. Times are in microseconds.
class Timeline {
 public:
  /// A broadcast's clock that leaps further than this has been set, and has not merely run on.
  static constexpr std::int64_t kLongestBroadcastHole = std::int64_t{60} * AV_TIME_BASE;

  /// `input` has its stream information, and outlives this.
  Timeline(ffmpeg::Demuxer& input, const AVStream& audio);

  /// When the earliest of the programme's streams starts, by the headers.
  std::int64_t start() const { return start_; }
  /// The same for its picture and its other tracks, if it has any.
  std::optional<std::int64_t> others_start() const { return others_start_; }

  /// As Demuxer::read. In a broadcast, no stream may be discarded.
  bool read(AVPacket& packet);

  /// How often a stream's clock has leapt ahead, and had the gap closed.
  int leaps(int stream) const;

 private:
  /// Packets that follow each other closely. `start` and `end` include the offset.
  struct Run {
    std::int64_t offset = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    int leaps = 0;
  };

  struct Progress {
    AVMediaType type = AVMEDIA_TYPE_UNKNOWN;
    Run run;
    std::optional<Run> previous;
  };

  /// Both return what must be added to the stamps of a packet at `time`.
  std::int64_t advance(const AVStream& stream, std::int64_t time, std::int64_t duration);
  std::int64_t offset_after_jump(std::int64_t time, std::int64_t earliest, std::int64_t own_offset);
  /// The earliest time at which a stream that has only now appeared can be on the same clock as the rest.
  std::int64_t earliest_for_new(AVMediaType type) const;

  ffmpeg::Demuxer& input_;
  bool may_jump_;
  std::optional<std::int64_t> others_start_;
  std::int64_t start_ = 0;
  std::int64_t latest_offset_ = 0;
  std::map<int, Progress> streams_;
};

}  // namespace unbraid
