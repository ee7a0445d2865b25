#include "app/plugin/core/stem_page.h"

#include <algorithm>

namespace unbraid::plugin {

bool StemPage::is_empty() const {
  return std::ranges::count(origins, Origin::nothing) == kPageFrames;
}

void StemPage::start_filling(const Takes& takes, Index page, int channels) {
  silence(stems.reshape(kStems * channels, kPageFrames));
  origins.fill(Origin::nothing);
  quality = Quality::final;
  for (const auto& take : takes) {
    for (const Clip& clip : take->clips()) {
      const FrameRange part = clip.range.within(page_range(page));
      if (part.empty()) continue;
      std::fill_n(origins.begin() + (part.start - page * kPageFrames), part.length(),
                  clip.from_file ? Origin::file : Origin::capture);
    }
  }
}

void StemPage::fill(const Takes& takes, Index page, int channels) {
  start_filling(takes, page, channels);
  for (const auto& take : takes)
    quality = std::min(quality, take->add_ready_stems(page * kPageFrames, stems));
}

void StemPage::fill_final(const Takes& takes, Index page, int channels) {
  start_filling(takes, page, channels);
  try {
    for (const auto& take : takes) take->add_final_stems(page * kPageFrames, stems, {});
  } catch (const Error&) {
    quality = Quality::missing;  // the take keeps the reason, for the editor
  }
}

}  // namespace unbraid::plugin
