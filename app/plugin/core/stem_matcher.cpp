#include "app/plugin/core/stem_matcher.h"

#include <algorithm>

namespace unbraid::plugin {

Hearing StemMatcher::play(ConstAudioView input, const StemPage* page, Frame offset, bool starts_pass,
                          const Rendered& out) {
  using Origin = StemPage::Origin;
  copy(input, out.dry);
  Hearing hearing = page == nullptr                   ? Hearing::not_ready
                    : page->quality == Quality::final ? Hearing::stems
                                                      : Hearing::preview;
  for (Frame frame = 0; frame < input.frames(); ++frame) {
    const Frame at = offset + frame;
    const Origin origin = page != nullptr ? page->origins[at] : Origin::nothing;
    const bool matched = page != nullptr && matches(input, frame, *page, at);
    if (starts_pass && frame == 0) {
      level_ = streak_ = matched ? fade_ : 0;
      quality_ = Quality::missing;
      seam_left_ = 0;
    }
    // Different audio matches by chance now and then, but not for the length of a fade.
    streak_ = matched ? streak_ + 1 : 0;
    if (streak_ > fade_ || origin == Origin::file) {
      follow(*page, at);
    } else {
      let_go();
    }
    if (!matched && page != nullptr && peak(input.frame_range(frame, 1)) > 0) {
      hearing = origin == Origin::nothing ? Hearing::uncaptured : Hearing::changed;
    }

    out.wet[frame] = static_cast<float>(level_) / static_cast<float>(fade_);
    for (int channel = 0; channel < channels_; ++channel) {
      float lacking = input[channel][frame];
      for (int stem = 0; stem < kStems; ++stem) {
        out.stems[stem * channels_ + channel][frame] = held_[stem * channels_ + channel];
        lacking -= held_[stem * channels_ + channel];
      }
      if (origin != Origin::file) out.stems[kOtherStem * channels_ + channel][frame] += lacking;
    }
  }
  return hearing;
}

bool StemMatcher::matches(ConstAudioView input, Frame frame, const StemPage& page, Frame at) const {
  if (page.origins[at] == StemPage::Origin::file) return true;
  for (int channel = 0; channel < channels_; ++channel) {
    const float sample = input[channel][frame];
    float sum = 0;
    for (int stem = 0; stem < kStems; ++stem) sum += page.stems[stem * channels_ + channel][at];
    if (page.origins[at] == StemPage::Origin::nothing ? sample != 0 : !samples_match(sample, sum))
      return false;
  }
  return true;
}

void StemMatcher::follow(const StemPage& page, Frame at) {
  const bool at_seam = quality_ != Quality::missing && quality_ != page.quality;
  if (at_seam) seam_left_ = fade_;
  const float share = static_cast<float>(seam_left_) / static_cast<float>(fade_);
  for (int channel = 0; channel < kStems * channels_; ++channel) {
    const float sample = page.stems[channel][at];
    if (at_seam) seam_[channel] = held_[channel] - sample;
    held_[channel] = sample + seam_[channel] * share;
  }
  quality_ = page.quality;
  seam_left_ = std::max<Frame>(seam_left_ - 1, 0);
  level_ = std::min(level_ + 1, fade_);
}

void StemMatcher::let_go() {
  const bool silent = std::ranges::all_of(held_, [](float sample) { return sample == 0; });
  level_ = silent ? 0 : std::max<Frame>(level_ - 1, 0);
  quality_ = Quality::missing;
}

}  // namespace unbraid::plugin
