#include "dsp/signal/summed_stems.h"

namespace unbraid {

void add_groups(ConstAudioView stems, std::span<const Leaves> groups, AudioView out) {
  const int channels = out.channels() / static_cast<int>(groups.size());
  for (int group = 0; group < std::ssize(groups); ++group) {
    for (const int stem : groups[group])
      add(stems.channel_range(stem * channels, channels), out.channel_range(group * channels, channels));
  }
}

AudioShape SummedStems::shape() const {
  AudioShape shape = stems_.shape();
  shape.channels = shape.channels / stem_count_ * static_cast<int>(groups_.size());
  return shape;
}

void SummedStems::read_inside(Frame start, AudioView out) {
  if (is_each_stem(groups_, stem_count_)) return stems_.read(start, out);
  stems_.read(start, buffer_.reshape(stems_.shape().channels, out.frames()));
  silence(out);
  add_groups(buffer_, groups_, out);
}

bool is_each_stem(std::span<const Leaves> groups, int stem_count) {
  if (std::ssize(groups) != stem_count) return false;
  for (int stem = 0; stem < stem_count; ++stem) {
    if (groups[stem].size() != 1 || groups[stem].front() != stem) return false;
  }
  return true;
}

}  // namespace unbraid
