#include "dsp/render/render_stream.h"

#include <algorithm>

namespace unbraid {

RenderStream::RenderStream(const StemLayout& stems, Format format, const Arrangement& arrangement)
    : format_(std::move(format)), mixer_(stems.leaf_count(), format_.rate) {
  mixer_.set(arrangement.strips_for(stems));
  mixer_.settle();
  fed_.reshape(stems.leaf_count() * format_.in_channels, kRenderBlock);
  mixed_.reshape(stems.leaf_count() * format_.out_channels, kRenderBlock);

  for (int leaf = 0; leaf < stems.leaf_count(); ++leaf) {
    std::vector<int> outputs;
    for (int output = 0; output < std::ssize(format_.outputs); ++output) {
      if (std::ranges::count(format_.outputs[output], leaf) > 0) outputs.push_back(output);
    }
    if (outputs.empty()) continue;
    const double semitones = stems.leaf(leaf).role == Role::drums ? 0 : arrangement.semitones;
    const auto shared = std::ranges::find_if(
        buses_, [&](const Bus& bus) { return bus.outputs == outputs && bus.semitones == semitones; });
    if (shared != buses_.end()) {
      shared->stems.push_back(leaf);
    } else {
      buses_.push_back(
          {{leaf}, outputs, semitones, {format_.rate, format_.out_channels, arrangement.speed, semitones}});
    }
  }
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
    for (const int output : bus.outputs) add(pulled, out.channel_range(output * channels, channels));
  }
}

}  // namespace unbraid
