#include "model/check/check.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "model/check/clip_runs.h"
#include "model/check/scoring.h"
#include "model/weights/model_file.h"

namespace unbraid {

CheckResult check_network(const std::string& name, const ModelFile& file, const Workers& workers) {
  check::ClipRuns runs(name, file, workers);
  ArithmeticTrial trial;
  const bool is_builtin = name == kBuiltinModel;  // whose arithmetic is fixed
  const Precision arithmetic =
      runs.complete(trial, is_builtin ? std::vector{Precision::int16} : arithmetics_to_try());
  if (!is_builtin) keep_trial(network_hash(file), trial);

  CheckResult result = check::judge(runs.clip(), runs.plan(), runs.exact());
  result.model = name;
  result.hash = file.hash();
  result.arithmetic = arithmetic;
  result.fast_agreement = trial.agreements.at(arithmetic == Precision::exact ? Precision::int16 : arithmetic);
  result.work = runs.work_in(arithmetic);
  return result;
}

Precision try_arithmetics(const std::string& name, const std::string& hash, const ModelFile& file,
                          const Workers& workers) {
  ArithmeticTrial trial = stored_trial(hash);
  const Precision arithmetic = check::ClipRuns(name, file, workers).complete(trial, arithmetics_to_try());
  keep_trial(hash, trial);
  return arithmetic;
}

CheckResult check_recipe(const Model& model, std::span<const CheckResult> networks, const Workers& workers) {
  const check::Clip clip;
  CheckResult result = check::judge(clip, model.plan, check::separate_clip(clip, model, workers));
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
