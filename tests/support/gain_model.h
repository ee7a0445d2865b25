#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "model/store/model.h"

namespace unbraid::test {

/// A network whose stems are fixed shares of the mix, so that a test knows them without running a real one.
class GainNetwork final : public Network {
 public:
  GainNetwork(std::vector<std::string> stems, std::vector<float> shares)
      : info_{44100, std::move(stems), 16384}, shares_(std::move(shares)) {}

  const NetworkInfo& info() const override { return info_; }

  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override {
    while (held) workspace.workers().for_each(1, [](Index, int) { std::this_thread::sleep_for(kPause); });
    ++chunks;
    silence(stems);
    for (int stem = 0; stem < std::ssize(shares_); ++stem)
      add(mix, stems.channel_range(stem * kNetworkChannels, kNetworkChannels), shares_[stem]);
  }

  /// While it is set, no chunk finishes, but one can be cancelled.
  std::atomic<bool> held = false;
  mutable std::atomic<int> chunks = 0;

 private:
  static constexpr std::chrono::milliseconds kPause{1};

  NetworkInfo info_;
  std::vector<float> shares_;
};

inline Model model_of(const std::string& name, std::shared_ptr<const Network> network) {
  return LoadedNetwork{name, "hash of " + name, Precision::exact, std::move(network)};
}

}  // namespace unbraid::test
