#include "dsp/render/limiter.h"

#include <algorithm>
#include <cmath>

namespace unbraid {
namespace {

constexpr double kAttackSeconds = 0.005;
/// Half a cycle at 20 Hz, so that the gain does not follow a bass note's wave.
constexpr double kHoldSeconds = 0.025;
/// From silence to full level; a dip of 6 dB takes half of it.
constexpr double kReleaseSeconds = 0.4;

float peak_at(ConstAudioView audio, Frame frame) {
  float largest = 0;
  for (int channel = 0; channel < audio.channels(); ++channel)
    largest = std::max(largest, std::abs(audio[channel][frame]));
  return largest;
}

}  // namespace

Limiter::Limiter(int rate, int channels, float ceiling)
    : ceiling_(ceiling),
      attack_frames_(std::llround(kAttackSeconds * rate)),
      hold_frames_(std::llround(kHoldSeconds * rate)),
      release_step_(std::llround(kUnity / (kReleaseSeconds * rate))),
      waiting_(channels),
      recent_(attack_frames_, kUnity),
      recent_sum_(attack_frames_ * kUnity) {}

// The envelope is at or below a peak's demand for the whole attack before that peak leaves, so its mean over
// the attack is too.
float Limiter::next_gain(float peak) {
  if (peak > ceiling_) {
    const auto demand = static_cast<Gain>(static_cast<double>(kUnity) * ceiling_ / peak);
    while (!demands_.empty() && demands_.back().gain >= demand) demands_.pop_back();
    demands_.push_back({seen_, demand});
  }
  if (!demands_.empty() && demands_.front().frame + attack_frames_ + hold_frames_ <= seen_)
    demands_.pop_front();
  envelope_ = std::min(envelope_ + release_step_, demands_.empty() ? kUnity : demands_.front().gain);
  Gain& oldest = recent_[seen_ % attack_frames_];
  recent_sum_ += envelope_ - oldest;
  oldest = envelope_;
  ++seen_;
  return static_cast<float>(static_cast<double>(recent_sum_) / static_cast<double>(attack_frames_ * kUnity));
}

void Limiter::pull(AudioView out, FunctionRef<void(AudioView)> produce) {
  const Frame ahead = attack_frames_ - 1;
  produce(waiting_.extend(ahead + out.frames() - waiting_.frames()));
  const ConstAudioView input = waiting_.view();
  while (seen_ < ahead) next_gain(peak_at(input, seen_));
  for (Frame frame = 0; frame < out.frames(); ++frame) {
    const float gain = next_gain(peak_at(input, frame + ahead));
    // The product can round to one step past the ceiling.
    for (int channel = 0; channel < out.channels(); ++channel)
      out[channel][frame] = std::clamp(input[channel][frame] * gain, -ceiling_, ceiling_);
  }
  waiting_.drop(out.frames());
}

void LimitedSource::read_inside(Frame start, AudioView out) {
  if (!limiter_ || start < given_) {
    limiter_.emplace(shape().rate, shape().channels, ceiling_);
    taken_ = given_ = 0;
  }
  while (given_ < start) read_next(out.frame_range(0, std::min(out.frames(), start - given_)));
  read_next(out);
}

void LimitedSource::read_next(AudioView out) {
  limiter_->pull(out, [this](AudioView input) {
    source_.read(taken_, input);
    scale(input, gain_);
    taken_ += input.frames();
  });
  given_ += out.frames();
}

}  // namespace unbraid
