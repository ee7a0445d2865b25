#pragma once

#include <string>
#include <vector>

#include "model/check/clip.h"
#include "model/recipe/recipe_plan.h"

namespace unbraid::check {

/// What a stem should hold of the clip.
struct TrueStem {
  std::string id;
  Parts parts = 0;  // none if the clip cannot score it
  /// Every good model finds it. Others, such as a piano, are missed by some that are still worth running.
  bool essential = false;
};

/// What a model is meant to hear: the drums if it splits a kit, the vocals if it removes reverberation, and
/// otherwise everything.
Parts input_for(const RecipePlan& plan);

/// One for each stem of the layout, by its name.
std::vector<TrueStem> true_stems(const RecipePlan& plan);

/// Of the stems of a network that has too many to run at once, those to check: ones that do not overlap, and
/// at least one.
std::vector<std::string> stems_to_check(const std::vector<std::string>& stems);

}  // namespace unbraid::check
