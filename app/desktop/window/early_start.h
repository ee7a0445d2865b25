#pragma once

#include "app/engine/playback/voice.h"
#include "app/engine/project/project.h"

namespace unbraid {

/// A shorter file is decoded so soon that it is better heard whole, with its own mix.
constexpr double kLongFileSeconds = 600;

/// Watches a long file while it is decoded, for the moment from which it can be heard. It belongs to the
/// decoding thread.
class EarlyStart {
 public:
  /// `project` gives the place, the speed, the key and the volume.
  explicit EarlyStart(const Project& project);

  Frame position() const { return position_; }

  /// See DecodeOptions::on_audio.
  void take_audio(std::shared_ptr<AudioSource> so_far, double expected_seconds);
  /// What to play, as soon as the decoder is safely past the place. It is given once.
  std::optional<Programme> take_programme();

 private:
  Frame position_;
  Arrangement arrangement_;
  std::shared_ptr<AudioSource> so_far_;
  Frame expected_frames_ = 0;
};

}  // namespace unbraid
