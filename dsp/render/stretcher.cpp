#include "dsp/render/stretcher.h"

#include <rubberband/RubberBandStretcher.h>

#include <algorithm>
#include <cmath>

namespace unbraid {
namespace {

using Engine = RubberBand::RubberBandStretcher;

/// The library would otherwise print its warnings.
struct SilentLogger final : Engine::Logger {
  void log(const char* /*message*/) override {}
  void log(const char* /*message*/, double /*first*/) override {}
  void log(const char* /*message*/, double /*first*/, double /*second*/) override {}
};

template <class Sample>
std::vector<Sample*> channel_pointers(BasicAudioView<Sample> audio) {
  std::vector<Sample*> pointers(audio.channels());
  for (int channel = 0; channel < audio.channels(); ++channel) pointers[channel] = audio[channel].data();
  return pointers;
}

}  // namespace

Stretcher::Stretcher(int rate, int channels, double speed, double semitones) : waiting_(channels) {
  if (speed == 1 && semitones == 0) return;
  // Real-time mode even for export: it needs one pass, and it is what the user heard.
  // With the other pitch options, version 3.1 misstates its delay by up to 80 ms when it transposes up.
  constexpr Engine::Options kOptions = Engine::OptionProcessRealTime | Engine::OptionEngineFiner |
                                       Engine::OptionPitchHighConsistency | Engine::OptionChannelsTogether |
                                       Engine::OptionThreadingNever;
  engine_ = std::make_unique<Engine>(rate, channels, std::make_shared<SilentLogger>(), kOptions, 1 / speed,
                                     std::exp2(semitones / 12));
  engine_->setMaxProcessSize(kRenderBlock);
  to_drop_ = static_cast<Frame>(engine_->getStartDelay());
  const AudioBuffer padding(channels, kRenderBlock);
  for (auto left = static_cast<Frame>(engine_->getPreferredStartPad()); left > 0; left -= kRenderBlock)
    process(padding.view().frame_range(0, std::min(left, kRenderBlock)));
}

Stretcher::~Stretcher() = default;
Stretcher::Stretcher(Stretcher&&) noexcept = default;

void Stretcher::push(ConstAudioView block) {
  assert(block.frames() <= kRenderBlock);
  if (engine_) {
    process(block);
  } else {
    waiting_.append(block);
  }
}

void Stretcher::process(ConstAudioView block) {
  engine_->process(channel_pointers(block).data(), block.frames(), false);
  for (Frame ready = 0; (ready = engine_->available()) > 0;) {
    const AudioView audio = retrieved_.reshape(block.channels(), ready);
    engine_->retrieve(channel_pointers(audio).data(), ready);
    const Frame dropped = std::min(to_drop_, ready);
    to_drop_ -= dropped;
    waiting_.append(audio.frame_range(dropped, ready - dropped));
  }
}

void Stretcher::pull(AudioView out) {
  copy(waiting_.view().frame_range(0, out.frames()), out);
  waiting_.drop(out.frames());
}

}  // namespace unbraid
