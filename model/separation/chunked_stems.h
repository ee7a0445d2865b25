#pragma once

#include <map>
#include <memory>
#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/signal/profile.h"
#include "model/separation/chunk_grid.h"
#include "model/separation/network.h"
#include "model/separation/settings.h"

namespace unbraid {

/// A network's stems for a whole source at the network's rate: chunks on a grid fixed at frame 0, cross-faded
/// where they overlap. The network and the source must outlive it. Throws if the settings ask for a longer
/// chunk than the network can take.
class ChunkedStems final : public AudioSource {
 public:
  ChunkedStems(const Network& network, AudioSource& source, const Profile& profile,
               const SeparationSettings& settings, const Workers& workers);

  AudioShape shape() const override { return shape_; }
  Frame step() const { return grid_.step(); }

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
  void read_mirrored(Frame start, AudioView out);
  void prepare_mix(const Chunk& chunk, ConstAudioView source, AudioView mix) const;
  void compute(const Chunk& chunk, Lane& lane, AudioBuffer& stems) const;

  const Network& network_;
  AudioSource& source_;
  AudioShape shape_;
  Workers workers_;
  bool raw_;
  ChunkGrid grid_;
  float mean_ = 0;  // the network sees (source - mean_) / level_
  float level_ = 1;
  Index stem_with_mean_;  // or -1 for none
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::map<std::size_t, AudioBuffer> computed_;  // by place in the grid
  std::vector<AudioBuffer> spare_;
  std::vector<float> weights_;
};

}  // namespace unbraid
