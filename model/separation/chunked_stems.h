#pragma once

#include <map>
#include <memory>
#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/signal/profile.h"
#include "model/separation/network.h"
#include "model/separation/settings.h"

namespace unbraid {

/// A network's stems for a whole source at the network's rate: chunks on a grid fixed at frame 0, cross-faded
/// where they overlap. The network and the source must outlive it.
class ChunkedStems final : public AudioSource {
 public:
  ChunkedStems(const Network& network, AudioSource& source, const Profile& profile,
               const SeparationSettings& settings, const Workers& workers);

  AudioShape shape() const override { return shape_; }
  Frame step() const { return step_; }

 private:
  /// What one chunk needs while it is computed.
  struct Lane {
    explicit Lane(const Workers& workers) : workspace(workers) {}

    Workspace workspace;
    AudioBuffer source;
    AudioBuffer mix;
    AudioBuffer stereo_stems;  // for a mono source only
  };

  void read_inside(Frame start, AudioView out) override;
  void blend(Frame start, AudioView out);
  void compute_from(std::size_t first_chunk);
  void compute(Lane& lane, AudioBuffer& stems) const;
  float fade(Frame position) const;

  const Network& network_;
  AudioSource& source_;
  AudioShape shape_;
  Workers workers_;
  bool raw_;
  bool fill_short_chunks_;
  float mean_ = 0;  // the network sees (source - mean_) / level_
  float level_ = 1;
  Frame length_;  // of a chunk
  Frame step_;
  std::vector<Frame> starts_;  // of every chunk, in order; a shifted grid starts before frame 0
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::map<std::size_t, AudioBuffer> computed_;  // by place in starts_
  std::vector<AudioBuffer> spare_;
  std::vector<float> weights_;
};

}  // namespace unbraid
