#pragma once

#include <span>
#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

/// Adds the sum of each group of `stems` to that group's place in `out`, which has a stem for each.
void add_groups(ConstAudioView stems, std::span<const Leaves> groups, AudioView out);

/// One stem for each group of another source's stems: their sum. That source must outlive it.
class SummedStems final : public AudioSource {
 public:
  SummedStems(AudioSource& stems, int stem_count, std::vector<Leaves> groups)
      : stems_(stems), stem_count_(stem_count), groups_(std::move(groups)) {}

  AudioShape shape() const override;

 private:
  void read_inside(Frame start, AudioView out) override;

  AudioSource& stems_;
  int stem_count_;
  std::vector<Leaves> groups_;
  AudioBuffer buffer_;
};

/// Whether the groups are just the stems, each by itself and in order.
bool is_each_stem(std::span<const Leaves> groups, int stem_count);

}  // namespace unbraid
