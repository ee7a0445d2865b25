#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/recipe/stage_plan.h"

namespace unbraid {

constexpr int kMaxNetworks = 16;  // in one recipe

struct PlannedNetwork {
  std::string name;
  NetworkInfo info;
  std::vector<std::string> stems;  // those that the recipe uses, in the network's order
};

/// Where a stem comes from.
struct StemPlace {
  int stage = 0;
  int output = 0;
};

/// A recipe that is known to work, with the recipes that it names written out. It holds no weights.
struct RecipePlan {
  std::vector<StagePlan> stages;  // each after the one that gives its input
  std::vector<PlannedNetwork> networks;
  StemLayout layout;

  /// `id` is one of the layout's.
  StemPlace place_of(std::string_view id) const;
  /// `name` is one of its networks'.
  int network_index(std::string_view name) const;
  /// Whether the stage is one network's stems, all of them and as they come.
  bool is_plain(int stage) const;
};

/// Says what a name stands for, or throws.
using ModelLookup = FunctionRef<std::variant<NetworkInfo, Recipe>(const std::string& name)>;

/// Throws an Error of the kind `usage`, with the cause, if the recipe cannot work.
RecipePlan plan_recipe(const Recipe& recipe, ModelLookup look_up);

/// The same for the network or recipe of that name.
RecipePlan plan_model(const std::string& name, ModelLookup look_up);

}  // namespace unbraid
