#include "tests/app/plugin/core/host.h"

#include <algorithm>

#include "tests/support/realtime_guard.h"

namespace unbraid::test {

ModelFinder FakeModels::finder() {
  return [this](const std::string& name) {
    return std::make_shared<LazyModel>(name, [this, name] {
      if (name != "builtin" && name != "better") throw Error(name + " is not installed");
      ++loads;
      return name == "builtin" ? model_of(name, builtin) : model_of(name, better);
    });
  };
}

Host::Host(ModelFinder models, Mode mode, Format format)
    : engine_(std::make_unique<Engine>(std::move(models))) {
  engine_->set_mode(mode);
  prepare(format);
}

void Host::prepare(Format format) {
  format_ = format;
  engine_->prepare(format);
}

Played Host::play(ConstAudioView audio, Frame position) {
  return run(audio, {position, true, false, loop_start});
}

Played Host::bounce(ConstAudioView audio, Frame position) {
  engine_->reset();
  return run(audio, {position, true, true});
}

void Host::stop(Frame position) {
  run(AudioBuffer(format_.channels, 64), {position});
}

void Host::settle(Frame position) {
  stop(position);
  engine_->release();
  ASSERT_TRUE(eventually([&] {
    return engine_->status().progress() == 1 &&
           engine_->signal_path()->captured().pages().is_ready_at(position);
  }));
}

void Host::wait_for_workers(Frame position, Frame frames, bool playing) {
  const auto path = engine_->signal_path();
  if (engine_->mode() == Mode::live) {
    // The worker is woken once a slice's worth has been sent.
    while (path->live().backlog() >= kSliceFrames) std::this_thread::yield();
  } else if (playing && engine_->status().progress() == 1) {
    // After a jump the cache has yet to learn where the playhead is, so only what follows can be waited for.
    ASSERT_TRUE(eventually([&] {
      return path->captured().pages().is_ready_at(position) &&
             path->captured().pages().is_ready_at(position + frames);
    }));
  }
}

Played Host::run(ConstAudioView audio, Transport transport) {
  Played played{AudioBuffer(2, audio.frames()), AudioBuffer(2 * kStems, audio.frames())};
  // As in most hosts, the remix overwrites the input.
  copy(audio, played.remix.view().channel_range(0, audio.channels()));
  for (Frame first = 0; first < audio.frames();) {
    std::array<float*, 2 + 2 * kStems> channels{};
    for (int channel = 0; channel < std::ssize(channels); ++channel) {
      channels[channel] = (channel < 2 ? played.remix[channel] : played.stems[channel - 2]).data() + first;
    }
    const std::span all(channels);
    Buses buses{std::min(block_frames(), audio.frames() - first), all.first(audio.channels()), all.first(2)};
    for (int stem = 0; stem < kStems; ++stem) buses.stems[stem] = all.subspan(2 + 2 * stem, 2);
    if (waits_for_workers && !transport.offline && first > 0) {
      wait_for_workers(*transport.position, buses.frames, transport.playing);
    }

    const RealtimeGuard guard;
    const bool processed = engine_->process(buses, transport, controls);
    const long violations = transport.offline ? 0 : guard.violations();
    EXPECT_EQ(violations, 0) << "the callback allocated, locked or touched a file";
    EXPECT_TRUE(processed);
    first += buses.frames;
    if (transport.playing) *transport.position += buses.frames;
  }
  EXPECT_LT(max_difference(sum_of_stems(played.stems, 2), played.remix), 1e-6);
  return played;
}

AudioBuffer scaled(ConstAudioView audio, float gain) {
  AudioBuffer result(audio);
  scale(result, gain);
  return result;
}

AudioBuffer padded(ConstAudioView audio, Frame frames) {
  AudioBuffer result(audio.channels(), audio.frames() + frames);
  copy(audio, result.view().frame_range(0, audio.frames()));
  return result;
}

ConstAudioView from_frame(ConstAudioView audio, Frame first) {
  return audio.frame_range(first, audio.frames() - first);
}

float largest_step(ConstAudioView audio) {
  return static_cast<float>(max_difference(from_frame(audio, 1), audio.frame_range(0, audio.frames() - 1)));
}

}  // namespace unbraid::test
