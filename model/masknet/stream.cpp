#include "model/masknet/stream.h"

#include <algorithm>

#include "dsp/base/denormals.h"
#include "model/masknet/filters.h"

namespace unbraid::masknet {
namespace {

/// Drops the first hop, and returns the room that this leaves at the end.
AudioView advance(AudioView audio) {
  for (int channel = 0; channel < audio.channels(); ++channel) {
    std::shift_left(audio[channel].begin(), audio[channel].end(), kHop);
  }
  return audio.frame_range(kLead, kHop);
}

}  // namespace

void Stream::step(ConstAudioView mix, AudioView stems) {
  // In a signal of one window, this column covers it all, and has a full set of neighbours on each side.
  constexpr Index kColumn = kLead / kHop;
  const FlushDenormals flush;
  copy(mix, advance(window_));
  const Tensor column = workspace_.tensor(1, kNetworkChannels, 2 * kBins);
  const Tensor features = workspace_.tensor(1, kRows, kFeatures);
  spectrum_.analyse(window_, kColumn, column.row(0), workspace_);
  timeline_.begin_pass();
  // From the column before the one that the network answers for, to the one just made.
  const ConstTensorView columns = timeline_.recent(column, UNet::kLiveDelay + 2);
  measure_column(column.row(0), columns.row(UNet::kLiveDelay), features.row(0));
  tracker_.next(features.row(0));

  const Tensor logits = unet_.logits(features, timeline_);
  const Tensor shares = share_column(columns.row_range(0, 3), logits.row(0), workspace_);
  spectrum_.synthesise(shares.pixels(), kColumn, 2 * kColumn + 1, overlap_, workspace_);
  copy(overlap_.view().frame_range(0, kHop), stems);
  silence(advance(overlap_));
}

}  // namespace unbraid::masknet
