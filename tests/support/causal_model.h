#pragma once

#include "dsp/signal/audio_queue.h"
#include "tests/support/gain_model.h"

namespace unbraid::test {

/// A GainNetwork that also runs as a stream, with the hop and the delay of the built-in model.
class CausalGainNetwork final : public Network {
 public:
  CausalGainNetwork(std::vector<std::string> stems, const std::vector<float>& shares)
      : chunked(std::move(stems), shares), shares_(shares) {}

  const NetworkInfo& info() const override { return chunked.info(); }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override {
    chunked.separate(mix, stems, workspace);
  }
  std::unique_ptr<NetworkStream> open_stream() const override { return std::make_unique<Stream>(*this); }

  /// Its `held` stops the stream too, which cannot be cancelled.
  GainNetwork chunked;

 private:
  class Stream final : public NetworkStream {
   public:
    explicit Stream(const CausalGainNetwork& network) : network_(network) {
      silence(waiting_.extend(delay()));
    }

    Frame hop() const override { return 1024; }
    Frame delay() const override { return 9216; }

    void step(ConstAudioView mix, AudioView stems) override {
      while (network_.chunked.held) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      waiting_.append(mix);
      silence(stems);
      for (int stem = 0; stem < std::ssize(network_.shares_); ++stem) {
        add(waiting_.view().frame_range(0, hop()),
            stems.channel_range(stem * kNetworkChannels, kNetworkChannels), network_.shares_[stem]);
      }
      waiting_.drop(hop());
    }

   private:
    const CausalGainNetwork& network_;
    AudioQueue waiting_{kNetworkChannels};
  };

  std::vector<float> shares_;
};

}  // namespace unbraid::test
