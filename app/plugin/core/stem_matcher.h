#pragma once

#include <array>

#include "app/plugin/core/stem_page.h"

namespace unbraid::plugin {

/// Plays captured stems for as long as they sum to the input, frame by frame. It never allocates.
///
/// With no latency it cannot see a mismatch coming, so it fades out from the last good frame, held. Whatever
/// the stems lack of the input goes to `other`, so that at unity the output is always the input.
class StemMatcher {
 public:
  explicit StemMatcher(Format format) : channels_(format.channels), fade_(format.fade_frames()) {}

  /// `page` may be null; otherwise `input` lies `offset` frames into it. At the start of a pass the input
  /// itself jumps, so nothing fades.
  Hearing play(ConstAudioView input, const StemPage* page, Frame offset, bool starts_pass,
               const Rendered& out);

 private:
  using StemFrame = std::array<float, kStems * 2>;

  bool matches(ConstAudioView input, Frame frame, const StemPage& page, Frame at) const;
  void follow(const StemPage& page, Frame at);
  void let_go();

  int channels_;
  Frame fade_;
  Frame level_ = 0;   // of the stems, in steps of a fade
  Frame streak_ = 0;  // frames that have matched in a row
  StemFrame held_{};

  // Where a preview and final stems meet, the step between them is spread over a fade.
  Quality quality_ = Quality::missing;
  StemFrame seam_{};
  Frame seam_left_ = 0;
};

}  // namespace unbraid::plugin
