#pragma once

#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/signal/profile.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

/// One channel for each group of another source's stems. That source must outlive it.
class MonoParts final : public AudioSource {
 public:
  /// `profile` is the song's. If its two channels cancel, one is inverted.
  MonoParts(AudioSource& stems, int stem_count, std::vector<Leaves> groups, const Profile& profile);

  AudioShape shape() const override;

 private:
  void read_inside(Frame start, AudioView out) override;

  AudioSource& stems_;
  std::vector<Leaves> groups_;
  std::vector<float> gains_;  // by a stem's channel
  AudioBuffer buffer_;
};

}  // namespace unbraid
