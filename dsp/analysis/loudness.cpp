#include "dsp/analysis/loudness.h"

#include <ebur128.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

struct LoudnessMeter::State {
  struct Destroy {
    void operator()(ebur128_state* meter) const { ebur128_destroy(&meter); }
  };

  std::unique_ptr<ebur128_state, Destroy> meter;
  std::vector<float> interleaved;
};

LoudnessMeter::LoudnessMeter(int rate, int channels) : state_(std::make_unique<State>()) {
  state_->meter.reset(ebur128_init(channels, rate, EBUR128_MODE_I | EBUR128_MODE_TRUE_PEAK));
  if (!state_->meter) throw Error(concat("cannot measure loudness at ", rate, " Hz"));
}

LoudnessMeter::~LoudnessMeter() = default;

void LoudnessMeter::add(ConstAudioView audio) {
  state_->interleaved.resize(audio.channels() * audio.frames());
  interleave(audio, state_->interleaved);
  const int status =
      ebur128_add_frames_float(state_->meter.get(), state_->interleaved.data(), audio.frames());
  if (status != EBUR128_SUCCESS) throw std::bad_alloc();
}

Loudness LoudnessMeter::result() const {
  ebur128_state* const meter = state_->meter.get();
  Loudness loudness;
  double lufs = 0;
  if (ebur128_loudness_global(meter, &lufs) == EBUR128_SUCCESS && std::isfinite(lufs)) loudness.lufs = lufs;
  double highest = 0;
  for (unsigned channel = 0; channel < meter->channels; ++channel) {
    double peak = 0;
    ebur128_true_peak(meter, channel, &peak);
    highest = std::max(highest, peak);
  }
  if (highest > 0 && std::isfinite(highest)) loudness.true_peak = 20 * std::log10(highest);
  return loudness;
}

Loudness measure_loudness(AudioSource& source, const std::stop_token& stop) {
  constexpr Frame kBlock = 1 << 16;
  const AudioShape shape = source.shape();
  LoudnessMeter meter(shape.rate, shape.channels);
  AudioBuffer buffer;
  for (Frame start = 0; start < shape.frames; start += kBlock) {
    throw_if_stopped(stop);
    const AudioView block = buffer.reshape(shape.channels, std::min(kBlock, shape.frames - start));
    source.read(start, block);
    meter.add(block);
  }
  return meter.result();
}

}  // namespace unbraid
