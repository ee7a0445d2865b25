#include "model/separation/live_separator.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/denormals.h"
#include "dsp/base/error.h"
#include "model/separation/channel_map.h"
#include "model/separation/residual_fold.h"

namespace unbraid {

LiveSeparator::LiveSeparator(std::shared_ptr<const Network> network, int rate, int channels)
    : network_(std::move(network)),
      stream_(network_->open_stream()),
      channels_(channels),
      stem_channels_(static_cast<int>(network_->info().stems.size()) * channels),
      arrived_(channels),
      network_mix_(channels),
      mix_(channels),
      stems_(stem_channels_),
      folded_(stem_channels_) {
  if (!stream_) throw Error("this model needs whole chunks of a song, so it cannot run live");
  const int network_rate = network_->info().rate;
  delay_left_ = stream_->delay();
  // Input waits to fill a block and then a hop; output waits for the rest of its block and for the next.
  latency_ = ceil_div((stream_->delay() + stream_->hop()) * rate, network_rate) + 3 * kFoldBlock;
  if (rate != network_rate) {
    latency_ += std::lround(2 * Resampler::prompt_lag_seconds(rate, network_rate) * rate);
    for (int channel = 0; channel < channels_; ++channel) {
      mix_resamplers_.emplace_back(rate, network_rate, Resampler::Filter::prompt);
    }
    for (int channel = 0; channel < stem_channels_; ++channel) {
      stem_resamplers_.emplace_back(network_rate, rate, Resampler::Filter::prompt);
    }
  }
  silence(mix_.extend(kFoldBlock));
  silence(stems_.extend(kFoldBlock));
}

void LiveSeparator::push(ConstAudioView mix) {
  const FlushDenormals flush;
  arrived_.append(mix);
  while (arrived_.frames() >= kFoldBlock) {
    const ConstAudioView block = arrived_.view().frame_range(0, kFoldBlock);
    mix_.append(block);
    resample(mix_resamplers_, block, network_mix_);
    arrived_.drop(kFoldBlock);
    while (network_mix_.frames() >= stream_->hop()) step_network();
    fold();
  }
}

void LiveSeparator::pull(AudioView stems) {
  copy(folded_.view().frame_range(0, stems.frames()), stems);
  folded_.drop(stems.frames());
}

void LiveSeparator::resample(std::vector<Resampler>& resamplers, ConstAudioView from, AudioQueue& to) {
  if (resamplers.empty()) {
    to.append(from);
    return;
  }
  constexpr Frame kRoom = 2048;
  const AudioView room = resampled_.reshape(from.channels(), kRoom);
  for (Frame written = kRoom; written == kRoom; from = from.frame_range(0, 0)) {
    for (int channel = 0; channel < from.channels(); ++channel) {
      written = resamplers[channel].process(from[channel], room[channel]);  // the same in every channel
    }
    to.append(room.frame_range(0, written));
  }
}

void LiveSeparator::step_network() {
  const Frame hop = stream_->hop();
  to_network_channels(network_mix_.view().frame_range(0, hop), stereo_mix_.reshape(kNetworkChannels, hop));
  network_mix_.drop(hop);
  stream_->step(stereo_mix_, stereo_stems_.reshape(stem_channels_ / channels_ * kNetworkChannels, hop));
  from_network_channels(stereo_stems_, mapped_stems_.reshape(stem_channels_, hop));
  const Frame skipped = std::min(delay_left_, hop);
  delay_left_ -= skipped;
  resample(stem_resamplers_, mapped_stems_.view().frame_range(skipped, hop - skipped), stems_);
}

void LiveSeparator::fold() {
  const Frame known = std::min(mix_.frames(), stems_.frames()) / kFoldBlock * kFoldBlock;
  const Frame ready = known - 2 * kFoldBlock;
  if (ready <= 0) return;
  fold_residual(mix_.view().frame_range(0, known), stems_.view().frame_range(0, known),
                folded_.extend(ready));
  mix_.drop(ready);
  stems_.drop(ready);
}

}  // namespace unbraid
