#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>

#include "dsp/base/function_ref.h"
#include "dsp/io/ffmpeg.h"

namespace unbraid {

/// Picks the packets of one track out of a Timeline's. In a broadcast, a track can go on under another id: a
/// stream of the same kind that starts where the track stops is taken for the rest of it.
class StreamFollower {
 public:
  using Use = FunctionRef<void(AVPacket&)>;

  StreamFollower(const ffmpeg::Demuxer& input, const AVStream& first);

  /// Hands on the track's packets in order, some of them later than they came.
  void take(AVPacket& packet, Use use);
  void finish(Use use);

  /// Whether that stream has carried the track.
  bool has_followed(int stream) const { return followed_.contains(stream); }
  bool has_switched() const { return followed_.size() > 1; }

 private:
  /// Another stream of the same kind. Times are in microseconds.
  struct Rival {
    std::deque<ffmpeg::Owned<AVPacket>> waiting;  // what lies beyond the end of the track so far
    std::int64_t waiting_time = 0;
    std::int64_t shared_time = 0;  // for how long it has run beside the track

    bool may_succeed() const;
  };

  void hand_on(AVPacket& packet, Use use);
  void drop_what_is_shared(Rival& rival, const AVStream& stream) const;
  void switch_to_successor(Use use);

  const ffmpeg::Demuxer& input_;
  AVMediaType type_;
  bool may_switch_;
  int current_;
  int rank_ = 0;                  // among the streams of its kind, which its successor is taken to keep
  std::int64_t end_ = INT64_MAX;  // of the latest packet; until the first, every rival runs beside it
  std::set<int> followed_;
  std::map<int, Rival> rivals_;
};

}  // namespace unbraid
