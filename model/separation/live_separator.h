#pragma once

#include <memory>
#include <vector>

#include "dsp/signal/audio_queue.h"
#include "dsp/signal/resampler.h"
#include "model/separation/network.h"

namespace unbraid {

/// Separates mono or stereo audio at any rate as it arrives, on the calling thread.
///
/// The nth frame pulled holds the stems of the nth frame pushed, and they sum to it. They do not depend on
/// how pushes and pulls are cut.
class LiveSeparator {
 public:
  /// Throws unless the network can run causally.
  LiveSeparator(std::shared_ptr<const Network> network, int rate, int channels);

  /// A frame can be pulled once at most this many more have been pushed.
  Frame latency() const { return latency_; }

  void push(ConstAudioView mix);

  Frame available() const { return folded_.frames(); }

  /// Takes no more than `available()` frames, as [stems * channels, frames].
  void pull(AudioView stems);

 private:
  void resample(std::vector<Resampler>& resamplers, ConstAudioView from, AudioQueue& to);
  void step_network();
  void fold();

  std::shared_ptr<const Network> network_;
  std::unique_ptr<NetworkStream> stream_;
  int channels_;
  int stem_channels_;
  Frame latency_ = 0;
  Frame delay_left_ = 0;  // of the stream's first output, which belongs to no input

  std::vector<Resampler> mix_resamplers_;  // one a channel; none at the network's own rate
  std::vector<Resampler> stem_resamplers_;

  AudioQueue arrived_;      // less than a block, between pushes
  AudioQueue network_mix_;  // at the network's rate
  AudioQueue mix_;          // this and the next start one block back, as context for the fold
  AudioQueue stems_;
  AudioQueue folded_;

  AudioBuffer stereo_mix_;
  AudioBuffer stereo_stems_;
  AudioBuffer mapped_stems_;
  AudioBuffer resampled_;
};

}  // namespace unbraid
