#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/recipe/recipe.h"
#include "model/separation/network.h"

namespace unbraid {

/// One stem of one network, and its share in an average.
struct Term {
  std::string network;
  std::string stem;  // as that network spells it
  float weight = 1;

  bool operator==(const Term&) const = default;
};

struct StageOutput {
  std::string id;
  std::optional<Role> role;  // only if a recipe gives it
  std::vector<Term> terms;   // what it sums; none for the remainder

  bool is_remainder() const { return terms.empty(); }
};

/// A stage in terms of networks alone.
struct StagePlan {
  std::string input;                 // empty for the song
  std::vector<StageOutput> outputs;  // a remainder comes last

  /// Each network once, in the order in which the outputs first use them.
  std::vector<std::string> networks() const;
};

/// All that one network gives, and the rest of its input if those stems are only a part of it.
StagePlan plan_network(const std::string& name, const NetworkInfo& info);

/// The outputs that `stage` asks for. `members` has a plan for each of its members.
StagePlan plan_stage(const Stage& stage, std::span<const StagePlan> members);

}  // namespace unbraid
