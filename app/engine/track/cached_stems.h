#pragma once

#include <memory>
#include <vector>

#include "app/engine/track/block_file.h"
#include "model/recipe/model.h"

namespace unbraid {

/// The names of a song's entries in the cache, by stage.
std::vector<std::string> stem_entry_keys(const Model& model, const Profile& profile,
                                         const SeparationSettings& settings = {});

/// One model's stems of one song, with an entry in the cache for each stage. So a model that only adds a
/// stage to another finds the earlier ones done. Any number of threads may read while one computes.
class CachedStems {
 public:
  CachedStems(Model model, const AudioShape& song, Profile profile, SeparationSettings settings,
              const StemCache& cache);

  const Model& model() const { return model_; }
  Index blocks() const { return files_.front()->blocks(); }
  /// Whether every leaf is there.
  bool has(Index block) const;

  /// Fills `out` with the leaves, from `offset` frames into a block. False if some are not there.
  bool read(Index block, Frame offset, AudioView out);

  /// Computes what the block lacks. Every call is given the same song and workers.
  void compute(Index block, AudioSource& song, const Workers& workers);

 private:
  Model model_;
  int channels_;  // of one stem
  Profile profile_;
  SeparationSettings settings_;
  std::vector<std::unique_ptr<BlockFile>> files_;  // by stage
  std::vector<StemPlace> places_;                  // by leaf

  // The computing thread's.
  std::unique_ptr<AudioSource> source_;
  AudioBuffer computed_;
};

}  // namespace unbraid
