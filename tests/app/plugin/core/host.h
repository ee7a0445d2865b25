#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>

#include "app/plugin/core/engine.h"
#include "tests/support/causal_model.h"
#include "tests/support/errors.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {

using namespace plugin;
using plugin::Mode;  // and not that of a key

constexpr int kVocals = 3;
/// -100 dBFS.
constexpr double kNull = 1e-5;

/// Models whose stems are known: `builtin` takes 40% of the mix for vocals, and `better` 70%.
struct FakeModels {
  std::shared_ptr<CausalGainNetwork> builtin = std::make_shared<CausalGainNetwork>(
      std::vector<std::string>{"drums", "bass", "other", "vocals"}, std::vector{0.1F, 0.2F, 0.3F, 0.4F});
  std::shared_ptr<GainNetwork> better = std::make_shared<GainNetwork>(
      std::vector<std::string>{"vocals", "other", "bass", "drums"}, std::vector{0.7F, 0.1F, 0.1F, 0.1F});
  std::atomic<int> loads = 0;

  ModelFinder finder();
};

struct Played {
  AudioBuffer remix;
  AudioBuffer stems;  // the four stereo buses
};

/// Plays audio through an Engine as a host would. Every callback in real time is checked for allocations and
/// locks, and every block for buses that sum to the remix.
class Host {
 public:
  explicit Host(ModelFinder models, Mode mode = Mode::live, Format format = {});

  Engine& engine() { return *engine_; }
  void prepare(Format format);

  /// In real time, on a machine that is fast enough unless `waits_for_workers` is cleared.
  Played play(ConstAudioView audio, Frame position = 0);
  /// Offline, from a reset.
  Played bounce(ConstAudioView audio, Frame position = 0);
  /// One silent block with the transport stopped.
  void stop(Frame position = 0);
  /// Stops at `position`, and waits until all that is captured is separated.
  void settle(Frame position = 0);

  std::string notice() { return describe(engine_->status()).text; }

  Controls controls;
  std::optional<Frame> loop_start;
  bool waits_for_workers = true;
  /// The length of the next block.
  std::function<Frame()> block_frames = [] { return 512; };

 private:
  Played run(ConstAudioView audio, Transport transport);
  void wait_for_workers(Frame position, Frame frames, bool playing);

  std::unique_ptr<Engine> engine_;
  Format format_;
};

/// Gives each test folders of its own for captures and stems.
class PluginTest : public testing::Test {
 protected:
  TemporaryFolder folder_;
  ScopedVariable data_{"XDG_DATA_HOME", folder_ / "data"};
  ScopedVariable cache_{"XDG_CACHE_HOME", folder_ / "cache"};
  FakeModels models_;
};

AudioBuffer scaled(ConstAudioView audio, float gain);
/// `audio`, and then silence.
AudioBuffer padded(ConstAudioView audio, Frame frames);
/// The frames from `first` to the end.
ConstAudioView from_frame(ConstAudioView audio, Frame first);
/// The largest change from one sample to the next.
float largest_step(ConstAudioView audio);

}  // namespace unbraid::test
