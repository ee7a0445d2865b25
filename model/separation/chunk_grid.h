#pragma once

#include <algorithm>
#include <vector>

#include "model/separation/network.h"
#include "model/separation/settings.h"

namespace unbraid {

/// What the network is given for one chunk: `heard` frames of the song from `start - lead`, filled out to
/// `frames`. Its stems count from `lead` on.
struct Chunk {
  Frame start = 0;
  Frame lead = 0;
  Frame heard = 0;
  Frame frames = 0;
  Frame zeros_before = 0;             // of those heard: they stay zero when the song's mean is taken out
  bool filled_by_reflection = false;  // or else with zeros
};

/// Throws an Error of the kind `usage` if the settings name a longer segment than the network can take.
void check_segment(const NetworkInfo& info, const SeparationSettings& settings);

/// Where the chunks of a song lie, and how much each counts, for one way of joining them. All of it is in
/// frames at the network's rate.
class ChunkGrid {
 public:
  /// Throws if a chunk would be longer than the network can take.
  ChunkGrid(const NetworkInfo& info, Frame song_frames, const SeparationSettings& settings, double overlap);

  Frame length() const { return length_; }
  Frame step() const { return step_; }
  /// Beyond its ends the song is its own reflection, and not silence.
  bool mirrored() const { return border_ > 0; }

  /// Chunks are in the order of their starts, which may lie before frame 0.
  std::size_t size() const { return starts_.size(); }
  Chunk operator[](std::size_t place) const;
  /// The place of the first chunk that ends after `position`.
  std::size_t first_reaching(Frame position) const;
  /// The place of the first chunk that starts at `position` or later.
  std::size_t first_from(Frame position) const;

  /// Of a chunk, `offset` frames after its start. It is never zero, so dividing by the sum of the weights
  /// also undoes them where a chunk has no neighbour.
  float weight(Frame offset) const {
    const auto from_edge = static_cast<int>(std::min({offset, length_ - 1 - offset, ramp_}));
    return (static_cast<float>(from_edge) + edge_) / (static_cast<float>(ramp_) + edge_);
  }

 private:
  void plan_one_pass(const NetworkInfo& info, int shifts);
  void plan_chunks(const NetworkInfo& info, const SeparationSettings& settings, double overlap);
  Frame shift(int number, int shifts) const;

  Joining joining_;
  int rate_;
  Frame song_frames_;
  bool fills_short_chunks_ = false;
  Frame length_ = 0;
  Frame step_ = 0;
  Frame border_ = 0;  // of the mirrored song, at each end
  Frame ramp_ = 0;    // the weight rises by equal steps over this many frames
  float edge_ = 1;    // the weight of the outermost frame, in such steps
  std::vector<Frame> starts_;
};

}  // namespace unbraid
