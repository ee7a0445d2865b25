#include "model/check/clip_runs.h"

#include <algorithm>
#include <chrono>

#include "model/check/scoring.h"
#include "model/check/true_stems.h"
#include "model/store/families.h"
#include "model/store/machine_speed.h"

namespace unbraid::check {
namespace {

constexpr double kClipSeconds = static_cast<double>(kClipFrames) / kClipRate;
constexpr double kCheckOverlap = 0.25;

/// One pass costs a fraction of a long chunk, but a network that was trained on less than the clip gets its
/// own.
SeparationSettings settings_for(const RecipePlan& plan) {
  const bool split = std::ranges::any_of(plan.networks, [](const PlannedNetwork& network) {
    return static_cast<double>(network.info.chunk_frames) < kClipSeconds * network.info.rate;
  });
  return {.overlap = kCheckOverlap, .split = split};
}

RecipePlan plan_to_check(const std::string& name, const NetworkInfo& info) {
  Stage stage{.members = {{.model = name}}};
  if (std::ssize(info.stems) > kMaxStems) {
    for (const std::string& stem : stems_to_check(info.stems)) stage.stems.push_back({.id = stem});
  }
  return plan_recipe({.stages = {stage}},
                     [&](const std::string&) -> std::variant<NetworkInfo, Recipe> { return info; });
}

}  // namespace

AudioBuffer separate_clip(const Clip& clip, const Model& model, const Workers& workers) {
  BufferSource input(clip.mix_of(input_for(model.plan)), kClipRate);
  return model.open(input, scan_profile(input), settings_for(model.plan), workers)->read_all();
}

ClipRuns::ClipRuns(std::string name, const ModelFile& file, Workers workers)
    : name_(std::move(name)),
      file_(file),
      workers_(std::move(workers)),
      plan_(plan_to_check(name_, family_of(file.architecture).describe(file.config))),
      exact_(separate_in(Precision::exact)) {}

AudioBuffer ClipRuns::separate_in(Precision arithmetic) {
  using Clock = std::chrono::steady_clock;
  const PlannedNetwork& planned = plan_.networks.front();
  NetworkOptions options{.precision = arithmetic};
  if (planned.stems != planned.info.stems) options.stems = planned.stems;
  const auto network = family_of(file_.architecture).build(file_, options);
  const Model model(name_, plan_, {{.name = name_, .precision = arithmetic, .network = network}});
  const auto start = Clock::now();
  AudioBuffer leaves = separate_clip(clip_, model, workers_);
  seconds_[arithmetic] = std::chrono::duration<double>(Clock::now() - start).count();
  return leaves;
}

Precision ClipRuns::complete(ArithmeticTrial& trial, const std::vector<Precision>& candidates) {
  for (const Precision candidate : candidates) {
    if (!trial.agreements.contains(candidate))
      trial.agreements.emplace(candidate, agreement_of(exact_, separate_in(candidate)));
    if (trial.agreements.at(candidate) >= kLeastAgreement) return candidate;
  }
  return Precision::exact;
}

double ClipRuns::work_in(Precision arithmetic) const {
  const double seconds_run = settings_for(plan_).split ? kClipSeconds / (1 - kCheckOverlap) : kClipSeconds;
  return seconds_.at(arithmetic) * work_per_second(workers_.threads()) / seconds_run;
}

}  // namespace unbraid::check
