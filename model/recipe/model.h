#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/signal/profile.h"
#include "model/recipe/buffered_stage.h"
#include "model/recipe/loaded_network.h"
#include "model/recipe/recipe_plan.h"
#include "model/separation/settings.h"

namespace unbraid {

/// A recipe with its networks, ready to run. Copies share the weights, and any number of jobs may use it.
struct Model {
  Model() = default;
  /// One network by itself.
  Model(const LoadedNetwork& network);
  /// `networks` has one for each of the plan's. With none, the model can name its files, but cannot run.
  Model(std::string its_name, RecipePlan its_plan, std::vector<LoadedNetwork> its_networks);

  std::string name;
  /// Of the recipe and the weights. That of a network by itself is the network's own.
  std::string hash;
  RecipePlan plan;
  std::vector<LoadedNetwork> networks;

  const StemLayout& layout() const { return plan.layout; }
  /// The name, or a shorter one if that could not name a folder.
  std::string folder_name() const;
  /// Null unless the model is just one network.
  const LoadedNetwork* only_network() const;

  /// Text that differs whenever one stage would give other samples of the same song. Stages that other models
  /// share have the same text in each.
  std::string stage_key(int stage, const SeparationSettings& settings) const;
  /// The same for the whole model.
  std::string cache_key(const SeparationSettings& settings) const;
  /// Likewise, but the same on any device and whichever arithmetic `fast` has chosen, so that a job that one
  /// machine or release has completed is complete for all.
  std::string job_key(const SeparationSettings& settings) const;

  /// The leaves of a mono or stereo song, computed as they are read. Any range gives the same samples as a
  /// run from the top, and reading in order computes each chunk of each network once. Unless `raw` is set,
  /// they sum to the song. `stores` has one for each stage; with none, a stage that another reads gets a
  /// scratch file. The song and the stores must outlive the result.
  std::unique_ptr<AudioSource> open(AudioSource& song, const Profile& profile,
                                    const SeparationSettings& settings = {}, const Workers& workers = {},
                                    std::span<BlockStore* const> stores = {}) const;
};

}  // namespace unbraid
