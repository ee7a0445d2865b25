#pragma once

#include <memory>
#include <vector>

#include "model/recipe/stage_plan.h"
#include "model/separation/separator.h"

namespace unbraid {

/// A stage's outputs before the fold: weighted sums of its networks' stems, and then its remainder.
class AveragedStems final : public AudioSource {
 public:
  /// `networks` has a separator of `input` for each of the stage's networks(). `input` must outlive it.
  AveragedStems(const StagePlan& stage, AudioSource& input, std::vector<std::unique_ptr<Separator>> networks);

  AudioShape shape() const override { return shape_; }

 private:
  struct Route {
    int stem = 0;
    int output = 0;
    float weight = 1;
  };

  struct Contributor {
    std::unique_ptr<Separator> stems;
    std::vector<Route> routes;
  };

  void read_inside(Frame start, AudioView out) override;

  AudioSource& input_;
  AudioShape shape_;
  bool has_remainder_;
  std::vector<Contributor> contributors_;
  AudioBuffer buffer_;
};

}  // namespace unbraid
