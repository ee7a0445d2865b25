#include "dsp/render/render_stream.h"

#include <algorithm>

namespace unbraid {

RenderStream::RenderStream(AudioSource& stems, StemLayout layout, const Arrangement& arrangement,
                           const Course& course, Routing routing, int channels, Workers workers)
    : layout_(std::move(layout)),
      routing_(std::move(routing)),
      channels_(channels),
      workers_(std::move(workers)),
      reader_(stems, course),
      mixer_(layout_.leaf_count(), stems.shape().rate),
      buses_(plan_buses(arrangement)),
      metronome_(arrangement, course, stems.shape().rate),
      master_(static_cast<int>(routing_.outputs.size()), stems.shape().rate),
      fed_(stems.shape().channels, kRenderBlock),
      mixed_(layout_.leaf_count() * channels, kRenderBlock) {
  for (const Bus& bus : buses_) {
    states_.push_back({Stretcher(stems.shape().rate, channels, arrangement.speed, bus.semitones),
                       AudioBuffer(channels, kRenderBlock)});
  }
  if (routing_.click_track) {
    click_track_ = metronome_;
    click_track_->set({.on = true});
  }
  apply_levels(arrangement);
  mixer_.settle();
  master_.settle();
}

std::vector<RenderStream::Bus> RenderStream::plan_buses(const Arrangement& arrangement) const {
  std::vector<Bus> buses;
  for (int leaf = 0; leaf < layout_.leaf_count(); ++leaf) {
    Bus bus{.stems = {leaf}, .semitones = layout_.leaf(leaf).role == Role::drums ? 0 : arrangement.semitones};
    for (int output = 0; output < std::ssize(routing_.outputs); ++output) {
      if (std::ranges::count(routing_.outputs[output], leaf) > 0) bus.outputs.push_back(output);
    }
    if (bus.outputs.empty()) continue;
    const auto alike = std::ranges::find_if(buses, [&](const Bus& other) {
      return other.outputs == bus.outputs && other.semitones == bus.semitones;
    });
    if (alike == buses.end()) {
      buses.push_back(bus);
    } else {
      alike->stems.push_back(leaf);
    }
  }
  const auto is_heard = [&](int leaf) { return arrangement.is_heard(layout_.leaf(leaf).id, layout_); };
  std::erase_if(buses, [&](const Bus& bus) {
    const bool stretches = arrangement.speed != 1 || bus.semitones != 0;
    return stretches && std::ranges::none_of(bus.stems, is_heard);
  });
  return buses;
}

bool RenderStream::set_levels(const Arrangement& arrangement) {
  if (plan_buses(arrangement) != buses_) return false;
  apply_levels(arrangement);
  return true;
}

void RenderStream::apply_levels(const Arrangement& arrangement) {
  mixer_.set(arrangement.strips_for(layout_));
  metronome_.set(arrangement.click);
  master_.set(std::vector(routing_.outputs.size(), Strip{.gain_db = arrangement.master_db}));
}

void RenderStream::pull(AudioView out) {
  silence(out);
  const Frame counting = std::clamp<Frame>(count_in_frames() - pulled_, 0, out.frames());
  if (counting < out.frames()) pull_music(out.frame_range(counting, out.frames() - counting));
  if (routing_.mix) metronome_.add_next(out.channel_range(*routing_.mix * channels_, channels_));
  if (click_track_) click_track_->add_next(out.channel_range(*routing_.click_track * channels_, channels_));
  master_.apply(out, out);
  pulled_ += out.frames();
}

void RenderStream::feed_buses() {
  reader_.read_next(fed_);
  mixer_.apply(fed_, mixed_);
  workers_.for_each(std::ssize(buses_), [this](Index bus, int /*slot*/) {
    auto& [stretcher, sum] = states_[bus];
    silence(sum);
    for (const int stem : buses_[bus].stems)
      add(mixed_.view().channel_range(stem * channels_, channels_), sum);
    stretcher.push(sum);
  });
}

void RenderStream::pull_music(AudioView out) {
  const auto is_short = [&](const BusState& state) { return state.stretcher.available() < out.frames(); };
  while (std::ranges::any_of(states_, is_short)) feed_buses();
  const AudioView stretched = stretched_.reshape(channels_, out.frames());
  for (std::size_t bus = 0; bus < buses_.size(); ++bus) {
    states_[bus].stretcher.pull(stretched);
    for (const int output : buses_[bus].outputs)
      add(stretched, out.channel_range(output * channels_, channels_));
  }
}

}  // namespace unbraid
