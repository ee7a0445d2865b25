#include "dsp/render/render_stream.h"

#include <algorithm>

namespace unbraid {

RenderStream::RenderStream(std::span<const std::string> stems, const Format& format,
                           const Arrangement& arrangement)
    : format_(format), mixer_(static_cast<int>(stems.size()), format.rate) {
  const auto count = static_cast<int>(stems.size());
  mixer_.set(arrangement.strips_for(stems));
  mixer_.settle();
  fed_.reshape(count * format.in_channels, kRenderBlock);
  mixed_.reshape(count * format.out_channels, kRenderBlock);

  const auto add_bus = [&](std::vector<int> members, double semitones) {
    if (members.empty()) return;
    buses_.push_back({std::move(members), {format.rate, format.out_channels, arrangement.speed, semitones}});
  };
  std::vector<int> together;
  for (int stem = 0; stem < count; ++stem) {
    const double semitones = stems[stem] == "drums" ? 0 : arrangement.semitones;
    if (format.output == RenderOutput::stems || semitones != arrangement.semitones) {
      add_bus({stem}, semitones);
    } else {
      together.push_back(stem);
    }
  }
  add_bus(std::move(together), arrangement.semitones);
}

void RenderStream::pull(AudioView out, Feed feed) {
  const int channels = format_.out_channels;
  const auto is_short = [&](const Bus& bus) { return bus.stretcher.available() < out.frames(); };
  while (std::ranges::any_of(buses_, is_short)) {
    feed(fed_);
    mixer_.apply(fed_, mixed_);
    for (Bus& bus : buses_) {
      const AudioView sum = bus_audio_.reshape(channels, kRenderBlock);
      silence(sum);
      for (const int stem : bus.stems) add(mixed_.view().channel_range(stem * channels, channels), sum);
      bus.stretcher.push(sum);
    }
  }
  silence(out);
  const AudioView pulled = bus_audio_.reshape(channels, out.frames());
  for (Bus& bus : buses_) {
    bus.stretcher.pull(pulled);
    const int first_channel = format_.output == RenderOutput::stems ? bus.stems.front() * channels : 0;
    add(pulled, out.channel_range(first_channel, channels));
  }
}

}  // namespace unbraid
