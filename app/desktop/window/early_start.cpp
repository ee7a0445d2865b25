#include "app/desktop/window/early_start.h"

#include <cmath>

namespace unbraid {
namespace {

/// Audio that is still growing, at the length that it is expected to reach. What is not there yet is silent.
class ExpectedAudio final : public AudioSource {
 public:
  ExpectedAudio(std::shared_ptr<AudioSource> so_far, Frame frames)
      : so_far_(std::move(so_far)), frames_(frames) {}

  AudioShape shape() const override { return {so_far_->shape().rate, so_far_->shape().channels, frames_}; }

 private:
  void read_inside(Frame start, AudioView out) override { so_far_->read(start, out); }

  std::shared_ptr<AudioSource> so_far_;
  Frame frames_;
};

}  // namespace

EarlyStart::EarlyStart(const Project& project) : position_(project.position) {
  arrangement_.speed = project.arrangement.speed;
  arrangement_.semitones = project.arrangement.semitones;
  arrangement_.master_db = project.arrangement.master_db;
}

void EarlyStart::take_audio(std::shared_ptr<AudioSource> so_far, double expected_seconds) {
  constexpr double kLongestBelieved = 1e6;  // a damaged header may claim any length
  if (expected_seconds < kLongFileSeconds) return;
  expected_frames_ = std::llround(std::min(expected_seconds, kLongestBelieved) * so_far->shape().rate);
  so_far_ = std::move(so_far);
}

std::optional<Programme> EarlyStart::take_programme() {
  constexpr Frame kMarginSeconds = 5;
  if (!so_far_ || so_far_->shape().frames - kMarginSeconds * so_far_->shape().rate < position_)
    return std::nullopt;
  return Programme{.mix = std::make_shared<ExpectedAudio>(std::exchange(so_far_, nullptr), expected_frames_),
                   .arrangement = arrangement_};
}

}  // namespace unbraid
