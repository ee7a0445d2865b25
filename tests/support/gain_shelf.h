#pragma once

#include <map>

#include "dsp/base/error.h"
#include "tests/support/gain_model.h"

namespace unbraid::test {

/// Networks of known shares, and recipes of them, by name.
struct GainShelf {
  GainShelf() {
    add("four", {"drums", "bass", "other", "vocals"}, {0.1F, 0.2F, 0.3F, 0.4F});
    add("Four", {"Vocals", "Other", "Bass", "Drums"}, {0.2F, 0.1F, 0.4F, 0.3F});
    add("six", {"drums", "bass", "other", "vocals", "guitar", "piano"}, {0.1F, 0.1F, 0.1F, 0.2F, 0.2F, 0.3F});
    add("voice", {"vocals"}, {0.8F});
    add("kit", {"kick", "snare", "toms"}, {0.5F, 0.3F, 0.2F});
  }

  void add(const std::string& name, std::vector<std::string> stems, std::vector<float> shares) {
    networks[name] = std::make_shared<GainNetwork>(std::move(stems), std::move(shares));
  }

  RecipePlan plan(const Recipe& recipe) const {
    return plan_recipe(recipe, [this](const std::string& name) -> std::variant<NetworkInfo, Recipe> {
      if (recipes.contains(name)) return recipes.at(name);
      if (!networks.contains(name)) throw Error("there is no " + name);
      return networks.at(name)->info();
    });
  }

  Model model(const Recipe& recipe) const {
    const RecipePlan planned = plan(recipe);
    std::vector<LoadedNetwork> loaded;
    loaded.reserve(planned.networks.size());
    for (const PlannedNetwork& network : planned.networks)
      loaded.push_back(
          {network.name, "hash of " + network.name, Precision::exact, networks.at(network.name)});
    return {"recipe", planned, loaded};
  }

  Model model(std::vector<std::string> ensemble, std::vector<Split> splits) const {
    return model(Combination{std::move(ensemble), std::move(splits)}.recipe());
  }

  std::map<std::string, std::shared_ptr<GainNetwork>> networks;
  std::map<std::string, Recipe> recipes;
};

}  // namespace unbraid::test
