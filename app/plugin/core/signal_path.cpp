#include "app/plugin/core/signal_path.h"

#include <algorithm>

#include "dsp/base/denormals.h"
#include "dsp/signal/non_finite.h"

namespace unbraid::plugin {
namespace {

/// Mono goes to both sides of a stereo bus, and stereo to a mono bus as its mean.
void write_to_bus(ConstAudioView audio, std::span<float* const> bus, Frame first) {
  for (int channel = 0; channel < std::ssize(bus); ++channel) {
    const std::span<const float> from = audio[std::min(channel, audio.channels() - 1)];
    if (std::ssize(bus) < audio.channels()) {
      std::ranges::transform(from, audio[1], bus[0] + first, [](float a, float b) { return (a + b) / 2; });
    } else {
      std::ranges::copy(from, bus[channel] + first);
    }
  }
}

}  // namespace

SignalPath::SignalPath(Format format, std::shared_ptr<LazyModel> live_model, Capture& capture,
                       TakePlanner& planner)
    : format_(format),
      live_(format, std::move(live_model)),
      captured_(format, capture, planner),
      strip_delay_(live_latency(format.rate)),
      mixer_(kStems, format.rate),
      input_(format.channels, kSliceFrames),
      dry_(format.channels, kSliceFrames),
      stems_(kStems * format.channels, kSliceFrames),
      remix_(format.channels, kSliceFrames) {}

void SignalPath::process(const Buses& buses, const Transport& transport, const Controls& controls, Mode mode,
                         bool idle) {
  if (buses.frames == 0) return;
  const FlushDenormals flush;
  last_call_ = std::chrono::steady_clock::now();
  const bool restarted = must_reset_.exchange(false) || mode != mode_;
  mode_ = mode;
  if (restarted) {
    playhead_.reset();
    live_.reset();
  }
  Place place = playhead_.follow(transport, buses.frames);
  if (transport.loop_start) captured_.pages().expect_jump_to(*transport.loop_start);

  const bool bypassed = controls.bypassed || idle;
  bypassed_ = controls.bypassed;
  const bool afresh = restarted || place.starts_bounce;
  if (afresh || controls.by_hand || !place.playing) strip_delay_.overtake(controls.strips);
  if (afresh) {
    mixer_.set(controls.strips);
    mixer_.settle();
    engaged_ = bypassed ? 0 : format_.fade_frames();
  }

  for (Frame first = 0; first < buses.frames;) {
    const Frame to_grid = round_up(place.position + 1, kSliceFrames) - place.position;
    const Frame frames = std::min(buses.frames - first, mode == Mode::capture ? to_grid : kSliceFrames);
    const AudioView input = input_.view().frame_range(0, frames);
    for (int channel = 0; channel < format_.channels; ++channel) {
      std::copy_n(buses.input[channel] + first, frames, input[channel].begin());
    }
    zero_non_finite(input);

    const Rendered rendered{dry_.view().frame_range(0, frames), stems_.view().frame_range(0, frames),
                            std::span(wet_).first(frames)};
    if (mode == Mode::live) {
      report(idle ? live_.pass_dry(input, rendered) : live_.process(input, place, rendered), frames);
      mixer_.set(strip_delay_.step(controls.strips, frames));
    } else {
      report(captured_.process(input, idle ? Place{place.position} : place, rendered), frames);
      mixer_.set(controls.strips);
    }
    mix(rendered, bypassed);
    deliver(rendered.stems, buses, first);
    place = place.after(frames);
    first += frames;
  }
}

void SignalPath::mix(const Rendered& rendered, bool bypassed) {
  const Frame fade = format_.fade_frames();
  for (float& wet : rendered.wet) {
    engaged_ = std::clamp<Frame>(engaged_ + (bypassed ? -1 : 1), 0, fade);
    wet *= static_cast<float>(engaged_) / static_cast<float>(fade);
  }
  mixer_.apply(rendered.stems, rendered.stems);
  for (int stem = 0; stem < kStems; ++stem) {
    const AudioView audio = rendered.stems.channel_range(stem * format_.channels, format_.channels);
    for (int channel = 0; channel < format_.channels; ++channel) {
      std::ranges::transform(audio[channel], rendered.wet, audio[channel].begin(),
                             [](float sample, float wet) { return wet > 0 ? sample * wet : 0; });
    }
    peaks_[stem] = std::max(peaks_[stem].load(), peak(audio));
  }
  for (int channel = 0; channel < format_.channels; ++channel) {
    const std::span<float> other = rendered.stems[kOtherStem * format_.channels + channel];
    for (Frame frame = 0; frame < rendered.dry.frames(); ++frame) {
      other[frame] += (1 - rendered.wet[frame]) * rendered.dry[channel][frame];
    }
  }
}

void SignalPath::deliver(ConstAudioView stems, const Buses& buses, Frame first) {
  const AudioView remix = remix_.view().frame_range(0, stems.frames());
  silence(remix);
  for (int stem = 0; stem < kStems; ++stem) {
    const ConstAudioView audio = stems.channel_range(stem * format_.channels, format_.channels);
    add(audio, remix);
    write_to_bus(audio, buses.stems[stem], first);
  }
  write_to_bus(remix, buses.remix, first);
}

Hearing SignalPath::hearing() const {
  // Some hosts make no calls while they are stopped.
  const bool called = std::chrono::steady_clock::now() - last_call_.load() < std::chrono::seconds(3);
  return called ? hearing_.load() : Hearing::stopped;
}

void SignalPath::report(Hearing hearing, Frame frames) {
  // Falling behind is worth a longer look than the moment for which a track matches by chance.
  const double seconds = hearing == Hearing::late ? 2 : 0.2;
  const bool is_stems = hearing == Hearing::stems || hearing == Hearing::preview;
  hearing_held_ = is_stems ? std::max<Frame>(hearing_held_ - frames, 0) : format_.frames_in(seconds);
  if (!is_stems || hearing_held_ == 0) hearing_ = hearing;
}

}  // namespace unbraid::plugin
