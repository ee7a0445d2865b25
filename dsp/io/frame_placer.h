#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "dsp/io/decoder.h"
#include "dsp/io/frame_spooler.h"

namespace unbraid {

/// What a container's stamps mean. Times are in seconds.
struct StampRules {
  std::optional<double> others_start;  // as in Timeline
  bool counts_from_zero = false;
  /// With a picture, the stamps are followed even where that takes dropping or resampling audio.
  bool has_picture = false;
  double rounding = 0;    // of one stamp
  double least_step = 0;  // a smaller change in the stamps is no hole and no overlap
};

/// Puts decoded frames where their stamps say. Stamps jitter and can be damaged, so a change counts only if
/// it lasts: each frame waits until half a second has come after it.
class FramePlacer {
 public:
  /// The spooler must outlive it.
  FramePlacer(FrameSpooler& spooler, const StampRules& rules) : spooler_(spooler), rules_(rules) {}

  /// `lost` is the time before it that did not decode, which becomes silence.
  void add(ffmpeg::Owned<AVFrame> frame, std::optional<double> stamp, double lost);
  void finish();

  /// Of all that was added, laid end to end.
  double decoded_seconds() const { return decoded_seconds_; }
  /// The silence before the first frame; or if negative, how much of the start was dropped.
  Frame lead() const { return lead_; }
  /// The container's time at frame 0.
  double origin() const { return origin_; }
  bool was_resampled() const { return resampling_; }
  const std::vector<TimelineMove>& moves() const { return moves_; }
  std::vector<std::string> notices() const;

 private:
  struct Waiting {
    ffmpeg::Owned<AVFrame> frame;
    double lost = 0;
    double position = 0;        // if all were laid end to end
    std::optional<double> lag;  // its stamp less that position
  };

  /// Events of one kind, for a notice.
  struct Tally {
    int count = 0;
    double seconds = 0;
    double first_at = 0;

    void add(double length, double at);
    std::string text() const;
  };

  void place_oldest(bool is_ending);
  void start(const Waiting& first);
  void follow_stamps(bool is_ending);
  void take_step(double seconds);
  void correct_drift();
  Frame frames_in(double seconds) const;

  FrameSpooler& spooler_;
  StampRules rules_;
  std::deque<Waiting> waiting_;
  double decoded_seconds_ = 0;
  std::int64_t placed_ = 0;
  double origin_ = 0;
  Frame lead_ = 0;
  double lag_ = 0;     // the one that is believed
  double jitter_ = 0;  // the furthest that a stamp has strayed from it, and come back
  bool resampling_ = false;
  Tally holes_;
  Tally closed_holes_;
  Tally overlaps_;
  std::vector<TimelineMove> moves_;
};

}  // namespace unbraid
