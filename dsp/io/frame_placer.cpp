#include "dsp/io/frame_placer.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr double kLookaheadSeconds = 0.5;
constexpr std::size_t kLeastLookaheadFrames = 4;
/// Without a picture, a longer hole is closed.
constexpr double kLongestHoleSeconds = 3600;
/// Encoders and multiplexers move a start by less than this as a matter of course.
constexpr double kNotableOffsetSeconds = 0.1;

std::string seconds_text(double seconds) {
  return fixed(seconds, 2) + " s";
}

}  // namespace

void FramePlacer::Tally::add(double length, double at) {
  if (count == 0) first_at = at;
  ++count;
  seconds += length;
}

std::string FramePlacer::Tally::text() const {
  const std::string places = count == 1 ? " at " : concat(" in ", count, " places, from ");
  return concat(seconds_text(seconds), places, clock_text(first_at, 2));
}

void FramePlacer::add(ffmpeg::Owned<AVFrame> frame, std::optional<double> stamp, double lost) {
  const double position = decoded_seconds_ + lost;
  decoded_seconds_ = position + static_cast<double>(frame->nb_samples) / frame->sample_rate;
  waiting_.push_back({std::move(frame), lost, position});
  if (stamp) waiting_.back().lag = *stamp - position;
  while (waiting_.size() > kLeastLookaheadFrames &&
         position - waiting_.front().position > kLookaheadSeconds) {
    place_oldest(false);
  }
}

void FramePlacer::finish() {
  while (!waiting_.empty()) place_oldest(true);
}

std::vector<std::string> FramePlacer::notices() const {
  std::vector<std::string> notices;
  const double lead = static_cast<double>(lead_) / spooler_.rate();
  if (lead >= kNotableOffsetSeconds) {
    notices.push_back(concat("the sound starts ", seconds_text(lead), " after ",
                             rules_.has_picture ? "the picture" : "another track",
                             ", so the output starts with that much silence"));
  }
  if (lead <= -2 * kNotableOffsetSeconds) {
    notices.push_back(concat(seconds_text(-lead), " of sound before the file's start was left out"));
  }
  if (rules_.counts_from_zero && origin_ >= kNotableOffsetSeconds) {
    notices.push_back(concat("the file starts at ", seconds_text(origin_), ", which is 0 in the output"));
  }
  if (holes_.count > 0) notices.push_back("a hole in the sound became silence: " + holes_.text());
  if (closed_holes_.count > 0)
    notices.push_back("a hole of over an hour was closed: " + closed_holes_.text());
  if (overlaps_.count > 0) {
    notices.push_back("sound that overlaps itself was left out, to keep in step: " + overlaps_.text());
  }
  if (resampling_)
    notices.emplace_back("the sound drifts from the picture, and was resampled to keep in step");
  return notices;
}

void FramePlacer::place_oldest(bool is_ending) {
  const Waiting& oldest = waiting_.front();
  spooler_.append_silence(frames_in(oldest.lost));
  if (placed_ == 0) {
    start(oldest);
  } else if (oldest.lag) {
    follow_stamps(is_ending);
    if (rules_.has_picture) correct_drift();
  }

  constexpr Frame kLeastMove = 8;  // a converter's own rounding is less
  const Frame former = frames_in(oldest.position);
  const Frame shift = spooler_.position() - former;
  if (std::abs(shift - (moves_.empty() ? 0 : moves_.back().shift)) >= kLeastMove) {
    moves_.push_back({former, shift});
  }
  spooler_.append(*oldest.frame);
  waiting_.pop_front();
  ++placed_;
}

void FramePlacer::start(const Waiting& first) {
  lag_ = first.lag.value_or(rules_.others_start.value_or(0));
  origin_ = std::min(lag_, rules_.others_start.value_or(lag_));
  if (rules_.counts_from_zero) origin_ = std::max(origin_, 0.0);
  lead_ = frames_in(lag_ - origin_);
  // A rounded stamp that is close to a whole number of the codec's frames means that number.
  const Frame length = first.frame->nb_samples;
  const Frame whole = std::llround(static_cast<double>(lead_) / static_cast<double>(length)) * length;
  if (whole <= 0 && std::abs(lead_ - whole) <= frames_in(rules_.rounding) + 1) lead_ = whole;
  spooler_.append_silence(lead_);
  spooler_.skip(-lead_);
}

void FramePlacer::follow_stamps(bool is_ending) {
  const double own = *waiting_.front().lag;
  if (std::abs(own - lag_) <= rules_.rounding) return;
  double least = own;
  double most = own;
  for (const Waiting& later : waiting_) {
    least = std::min(least, later.lag.value_or(own));
    most = std::max(most, later.lag.value_or(own));
  }
  // At the end there is less to go by.
  const double least_step = rules_.least_step + (is_ending ? jitter_ : 0);
  const double rounding = std::min(most - least, rules_.rounding) / 2;
  if (least - lag_ > least_step) {
    take_step(least + rounding - lag_);
  } else if (lag_ - most > least_step && !is_ending) {
    take_step(most - rounding - lag_);
  } else if (!is_ending) {
    lag_ = std::clamp(lag_, least, most);
    jitter_ = std::max(jitter_, std::abs(own - lag_));
  }
}

void FramePlacer::take_step(double seconds) {
  const double at = static_cast<double>(spooler_.position()) / spooler_.rate();
  lag_ += seconds;
  if (seconds < 0) {
    if (!rules_.has_picture) return;
    spooler_.skip(frames_in(-seconds));
    overlaps_.add(-seconds, at);
  } else if (seconds > kLongestHoleSeconds && !rules_.has_picture) {
    closed_holes_.add(seconds, at);
  } else {
    spooler_.append_silence(frames_in(seconds));
    // A fragmented MP4 makes its first packet longer in order to start the sound later.
    if (placed_ > 1 || seconds >= kNotableOffsetSeconds) holes_.add(seconds, at);
  }
}

/// A recorder's sound card and camera each have a clock. Silence or cuts would be heard, and this is not.
void FramePlacer::correct_drift() {
  constexpr double kSecondsToCatchUp = 2;
  const Frame behind = frames_in(waiting_.front().position + lag_ - origin_) - spooler_.position();
  if (std::abs(behind) > frames_in(rules_.least_step)) resampling_ = true;
  if (resampling_) spooler_.stretch(behind, frames_in(kSecondsToCatchUp));
}

Frame FramePlacer::frames_in(double seconds) const {
  return std::llround(seconds * spooler_.rate());
}

}  // namespace unbraid
