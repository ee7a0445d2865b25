#include "app/engine/analysis/mono_parts.h"

namespace unbraid {

MonoParts::MonoParts(AudioSource& stems, int stem_count, std::vector<Leaves> groups, const Profile& profile)
    : stems_(stems), groups_(std::move(groups)), gains_{1} {
  if (stems.shape().channels == stem_count) return;
  const double mid_power = profile.deviation * profile.deviation + profile.mean * profile.mean;
  const bool cancels = mid_power < 0.1 * profile.rms * profile.rms;
  gains_ = {0.5F, cancels ? -0.5F : 0.5F};
}

AudioShape MonoParts::shape() const {
  return {stems_.shape().rate, static_cast<int>(groups_.size()), stems_.shape().frames};
}

void MonoParts::read_inside(Frame start, AudioView out) {
  const AudioView stems = buffer_.reshape(stems_.shape().channels, out.frames());
  stems_.read(start, stems);
  silence(out);
  const auto channels = static_cast<int>(gains_.size());
  for (int part = 0; part < out.channels(); ++part) {
    for (const int stem : groups_[part]) {
      for (int channel = 0; channel < channels; ++channel)
        add(stems.channel_range(stem * channels + channel, 1), out.channel_range(part, 1), gains_[channel]);
    }
  }
}

}  // namespace unbraid
