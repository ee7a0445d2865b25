#include "model/check/check.h"

#include <algorithm>
#include <chrono>

#include "dsp/base/text.h"
#include "model/check/scoring.h"
#include "model/check/true_stems.h"
#include "model/store/families.h"
#include "model/store/machine_speed.h"

namespace unbraid {
namespace {

constexpr double kClipSeconds = static_cast<double>(check::kClipFrames) / check::kClipRate;
constexpr double kCheckOverlap = 0.25;

/// One pass costs a fraction of a long chunk, but a network that was trained on less than the clip gets its
/// own.
SeparationSettings settings_for(const RecipePlan& plan) {
  const bool split = std::ranges::any_of(plan.networks, [](const PlannedNetwork& network) {
    return static_cast<double>(network.info.chunk_frames) < kClipSeconds * network.info.rate;
  });
  return {.overlap = kCheckOverlap, .split = split};
}

AudioBuffer separate_clip(const check::Clip& clip, const Model& model, const Workers& workers) {
  BufferSource input(clip.mix_of(check::input_for(model.plan)), check::kClipRate);
  return model.open(input, scan_profile(input), settings_for(model.plan), workers)->read_all();
}

RecipePlan plan_to_check(const std::string& name, const NetworkInfo& info) {
  Stage stage{.members = {{.model = name}}};
  if (std::ssize(info.stems) > kMaxStems) {
    for (const std::string& stem : check::stems_to_check(info.stems)) stage.stems.push_back({.id = stem});
  }
  return plan_recipe({.stages = {stage}},
                     [&](const std::string&) -> std::variant<NetworkInfo, Recipe> { return info; });
}

}  // namespace

CheckResult check_network(const std::string& name, const ModelFile& file, const Workers& workers) {
  using Clock = std::chrono::steady_clock;
  const NetworkInfo info = family_of(file.architecture).describe(file.config);
  const RecipePlan plan = plan_to_check(name, info);
  const check::Clip clip;
  std::chrono::duration<double> last_run{};
  const auto separate_in = [&](Precision precision) {
    NetworkOptions options{.precision = precision};
    if (plan.networks.front().stems != info.stems) options.stems = plan.networks.front().stems;
    const Model model(name, plan, {build_model(name, file, options)});
    const auto start = Clock::now();
    AudioBuffer leaves = separate_clip(clip, model, workers);
    last_run = Clock::now() - start;
    return leaves;
  };
  const AudioBuffer exact = separate_in(Precision::exact);
  const AudioBuffer fast = separate_in(Precision::fast);

  CheckResult result = check::judge(clip, plan, exact);
  result.model = name;
  result.hash = file.hash();
  result.fast_agreement = check::agreement_of(exact, fast);
  const double seconds_run = settings_for(plan).split ? kClipSeconds / (1 - kCheckOverlap) : kClipSeconds;
  result.work = last_run.count() * work_per_second(workers.threads()) / seconds_run;
  return result;
}

CheckResult check_recipe(const Model& model, std::span<const CheckResult> networks, const Workers& workers) {
  const check::Clip clip;
  CheckResult result = check::judge(clip, model.plan, separate_clip(clip, model, workers));
  result.model = model.name;
  result.hash = model.hash;
  const auto failed = std::ranges::find(networks, Verdict::failed, &CheckResult::verdict);
  if (failed != networks.end()) {
    result.verdict = Verdict::failed;
    result.cause = concat("its network ", failed->model, " failed");
  }
  return result;
}

}  // namespace unbraid
