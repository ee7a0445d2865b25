#pragma once

#include <array>
#include <stop_token>

#include "app/plugin/core/take.h"

namespace unbraid::plugin {

/// Page `n` holds the timeline from frame `n * kPageFrames`.
constexpr Frame kPageFrames = 4096;

constexpr FrameRange page_range(Index page) {
  return {page * kPageFrames, (page + 1) * kPageFrames};
}

/// A stretch of the timeline in memory, with the stems of whichever takes lie on it.
struct StemPage {
  enum class Origin : unsigned char { nothing, capture, file };

  AudioBuffer stems;  // [kStems * channels, kPageFrames]; silent outside the takes
  std::array<Origin, kPageFrames> origins{};
  Quality quality = Quality::missing;  // the worst of any part

  bool is_empty() const;

  /// Takes what is ready now.
  void fill(const Takes& takes, Index page, int channels);
  /// Waits for the final stems. The quality is `missing` if they cannot be made.
  void fill_final(const Takes& takes, Index page, int channels);

 private:
  void start_filling(const Takes& takes, Index page, int channels);
};

}  // namespace unbraid::plugin
