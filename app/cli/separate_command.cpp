#include <algorithm>

#include "app/cli/batch_report.h"
#include "app/cli/commands.h"
#include "app/cli/separate_options.h"
#include "app/engine/batch/model_pin.h"
#include "dsp/base/text.h"
#include "dsp/mix/presets.h"
#include "dsp/os/file_status.h"

namespace unbraid::cli {
namespace {

/// One run of the command: a batch of the songs, and then one for each project.
class SeparateRun {
 public:
  SeparateRun(const Invocation& call, const SeparateOptions& options)
      : call_(call), options_(options), pool_(options.engine.thread_count()) {}

  void split_songs(const std::vector<std::filesystem::path>& paths) {
    const std::vector<Input> inputs = find_inputs(paths, call_.stop);
    if (!options_.batch.beside_source) check_writable_folder(options_.batch.folder);
    EngineOptions engine = options_.engine;
    if (!engine.model.name.empty() || !engine.model.config.empty())
      return run(inputs, options_.batch, load_model(engine));

    // Nothing is downloaded for the sake of inputs that cannot be read.
    if (std::ranges::none_of(inputs, has_audio_stream, &Input::file)) {
      return run(inputs, options_.batch, load_builtin_model());
    }
    const ModelPin pin(paths, options_.batch);
    engine.model.name = pin.model().value_or("");
    if (engine.model.name == kBuiltinModel) {
      fallback_ = concat("An unfinished run began with ", kBuiltinModel,
                         ", so this one kept to it; for better stems, use -n ", kDefaultModel, '.');
    }
    const Model model = load_model(engine);
    run(inputs, options_.batch, model, [&] { pin.set(model.name); });
    if (!options_.dry_run && total_.end == BatchSummary::End::finished) pin.clear();
  }

  bool has_stopped() const { return total_.end != BatchSummary::End::finished; }

  int finish() {
    if (!options_.dry_run) show_summary(total_, model_name_, fallback_, stopwatch_.seconds(), call_.output);
    return total_.failed > 0 || has_stopped() ? kExitFailure : kExitSuccess;
  }

 private:
  Model load_model(const EngineOptions& engine) {
    if (const auto download = options_.dry_run ? engine.pending_download() : std::nullopt) {
      call_.output.status(
          concat(download->name, " would be downloaded first (", size_text(download->bytes), ")"));
      // A plan needs only the name and the stems, which the catalogue's models share with this one.
      return {.name = download->name, .network = load_builtin_model().network};
    }
    ObtainedModel obtained = engine.obtain(call_);
    if (obtained.fell_back) {
      fallback_ = concat("It fell back to ", kBuiltinModel, "; for better stems, run `unbraid models get ",
                         kDefaultModel, "`.");
    }
    return std::move(obtained.model);
  }

  void run(std::span<const Input> inputs, BatchOptions batch, const Model& model,
           const std::function<void()>& on_start = {}) {
    if (!options_.mix.empty()) {
      MixPreset mix = parse_mix(options_.mix, model.network->info().stems);
      batch.output.mix_title = std::move(mix.title);
      batch.arrangement.strips = std::move(mix.strips);
    }
    model_name_ = model.name;
    const Plan plan = plan_batch(inputs, batch, model, call_.stop);
    BatchReport report(plan, call_.output);
    report.show_plan(options_.dry_run);
    if (const std::optional<std::string> warning = check_space(plan)) {
      call_.output.event(json_event("notice").text("message", *warning));
      call_.output.problem(*warning);
    }
    if (options_.dry_run) {
      total_.failed += static_cast<int>(std::ranges::count(plan.jobs, Job::State::failed, &Job::state));
      return;
    }
    if (on_start) on_start();
    const BatchSummary summary = run_batch(plan, {.pool = &pool_, .stop = call_.stop},
                                           [&report](const BatchEvent& event) { report.show(event); });
    total_ = {summary.end, total_.done + summary.done, total_.skipped + summary.skipped,
              total_.failed + summary.failed, total_.left + summary.left};
  }

  const Invocation& call_;
  const SeparateOptions& options_;
  Stopwatch stopwatch_;
  ThreadPool pool_;
  BatchSummary total_;
  std::string model_name_;
  std::string fallback_;
};

}  // namespace

int separate_command(const Invocation& call) {
  const std::optional<SeparateOptions> options = parse_separate_options(call);
  if (!options) return kExitSuccess;
  SeparateRun run(call, *options);
  run.split_songs(options->inputs);
  return run.finish();
}

}  // namespace unbraid::cli
