#pragma once

#include <map>

#include "model/check/clip.h"
#include "model/store/arithmetic_trial.h"
#include "model/store/model.h"

namespace unbraid::check {

/// The model's leaves.
AudioBuffer separate_clip(const Clip& clip, const Model& model, const Workers& workers);

/// Runs one network on the clip in several arithmetics, and holds only one form of its weights at a time. The
/// file must outlive it.
class ClipRuns {
 public:
  /// Runs it in `exact`. Throws if it cannot be built.
  ClipRuns(std::string name, const ModelFile& file, Workers workers);

  const Clip& clip() const { return clip_; }
  const RecipePlan& plan() const { return plan_; }
  const AudioBuffer& exact() const { return exact_; }

  /// Tries the candidates that are untried, in order, until the trial has a choice, and returns that.
  Precision complete(ArithmeticTrial& trial, const std::vector<Precision>& candidates);

  /// What a run took for each second of a chunk, in the unit of CatalogueEntry::work.
  double work_in(Precision arithmetic) const;

 private:
  AudioBuffer separate_in(Precision arithmetic);

  std::string name_;
  const ModelFile& file_;
  Workers workers_;
  Clip clip_;
  RecipePlan plan_;
  std::map<Precision, double> seconds_;
  AudioBuffer exact_;
};

}  // namespace unbraid::check
