#pragma once

#include "model/check/clip.h"
#include "model/recipe/recipe_plan.h"
#include "model/store/check_result.h"

namespace unbraid::check {

/// In dB. Below it, a stem is no better than the untouched mix: a random filter may gain a little by luck.
constexpr double kLeastGain = 1;

/// The verdict, cause and scores for `leaves`, which a model with this plan made of its input.
CheckResult judge(const Clip& clip, const RecipePlan& plan, const AudioBuffer& leaves);

/// How far below `reference` its difference from `other` lies, in dB, in the worst channel. A channel that is
/// more than 30 dB below the loudest counts as that loud, since a stem may be absent from the clip.
double agreement_of(const AudioBuffer& reference, const AudioBuffer& other);

}  // namespace unbraid::check
