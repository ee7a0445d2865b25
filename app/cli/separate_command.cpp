#include <algorithm>

#include "app/cli/batch_report.h"
#include "app/cli/commands.h"
#include "app/cli/pipes.h"
#include "app/cli/separate_options.h"
#include "app/engine/batch/model_pin.h"
#include "app/engine/export/error_names.h"
#include "app/engine/project/project.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/mix/presets.h"
#include "dsp/os/file_status.h"

namespace unbraid::cli {
namespace {

namespace fs = std::filesystem;

bool is_readable(const Input& input) {
  try {
    return input.error.empty() && probe_audio(input.file).channels > 0;
  } catch (const Error&) {
    return false;
  }
}

/// One run of the command: a batch of the songs, and then one for each project.
class SeparateRun {
 public:
  SeparateRun(const Invocation& call, SeparateOptions options)
      : call_(call), options_(std::move(options)), pool_(options_.engine.thread_count()) {}

  int run() {
    const std::optional<fs::path> piped_input = prepare_pipes();
    if (!options_.batch.beside_source) check_writable_folder(options_.batch.folder);
    std::vector<fs::path> paths;
    std::vector<std::pair<fs::path, Project>> projects;
    std::size_t projects_seen = 0;
    for (const fs::path& path : options_.inputs) {
      if (!is_project_file(path)) {
        paths.push_back(path);
      } else if (options_.batch.shard.takes(projects_seen++)) {
        attempt(path, [&] { projects.emplace_back(path, load_project(path)); });
      }
    }
    std::vector<Input> songs = find_inputs(paths, call_.stop);
    for (Input& song : songs) {
      if (song.file == piped_input) song.label = kStandardStream;
    }
    if (options_.to_pipe && songs.size() + projects_seen != 1)
      throw usage_error("with -o -, name just one song");
    if (!projects.empty()) {
      for (const Input& song : songs) options_.batch.other_inputs.push_back(song.file);
      for (const auto& [file, project] : projects) options_.batch.other_inputs.push_back(project.source);
    }

    if (!songs.empty()) split_songs(paths, songs);
    for (const auto& project : projects) {
      if (has_stopped()) {
        ++total_.left;
      } else {
        attempt(project.first, [&] { render_project(project.first, project.second); });
      }
    }
    if (!options_.dry_run) show_summary(total_, model_name_, fallback_, stopwatch_.seconds(), call_.output);
    return total_.failed > 0 || has_stopped() ? kExitFailure : kExitSuccess;
  }

 private:
  bool has_stopped() const { return total_.end != BatchSummary::End::finished; }

  /// Puts files in the place of the pipes, and returns the one that holds standard input.
  std::optional<fs::path> prepare_pipes() {
    const auto piped = std::ranges::find(options_.inputs, fs::path(kStandardStream));
    if (options_.to_pipe || piped != options_.inputs.end()) work_folder_.emplace();
    if (options_.to_pipe) options_.batch.folder = work_folder_->path() / "out";
    if (piped == options_.inputs.end()) return std::nullopt;
    *piped = save_standard_input(*work_folder_, call_.stop);
    return *piped;
  }

  /// A project that cannot be read, or whose model cannot be had, fails alone.
  void attempt(const fs::path& project, FunctionRef<void()> step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::cancelled || error.kind() == Error::Kind::disk_full) throw;
      call_.output.failed(project, naming_once(project, error.what()));
      ++total_.failed;
    }
  }

  void split_songs(std::span<const fs::path> paths, std::span<const Input> songs) {
    EngineOptions engine = options_.engine;
    if (!engine.model.name.empty() || !engine.model.config.empty()) {
      return run_batch_of(songs, options_.batch, load_model(engine));
    }
    // Nothing is downloaded for the sake of inputs that cannot be read.
    if (std::ranges::none_of(songs, is_readable)) {
      engine.model.name = kBuiltinModel;
      return run_batch_of(songs, options_.batch, plan_request(ModelStore(engine.repo), engine.request()));
    }
    const ModelPin pin(paths, options_.batch);
    engine.model.name = pin.model().value_or("");
    if (engine.model.name == kBuiltinModel) {
      fallback_ = concat("An unfinished run had fallen back to ", kBuiltinModel,
                         ", so this one kept to it; for better stems, use -n ", kDefaultModel, '.');
    }
    const Model model = load_model(engine);
    run_batch_of(songs, options_.batch, model, [&] { pin.set(model.plan.networks.front().name); });
    // A run that was stopped before it had finished a song has nothing to stay consistent with.
    const bool has_outputs = total_.done + total_.skipped > 0;
    if (!options_.dry_run && (!has_stopped() || !has_outputs)) pin.clear();
  }

  /// As the editor plays it, but for what the options say otherwise.
  void render_project(const fs::path& file, const Project& project) {
    EngineOptions engine = options_.engine;
    const bool own_model = engine.model.name.empty();
    if (own_model) engine.model.name = project.model;
    const Model model = load_model(engine);
    if (own_model && !model.hash.empty() && !project.model_hash.empty() && model.hash != project.model_hash) {
      call_.output.notice(
          concat(file.string(), ": ", model.name, " has changed since the project was saved"));
    }

    if (const auto notice = unknown_stems_notice(project.arrangement, model.layout())) {
      call_.output.notice(file_error(file, *notice).what());
    }

    BatchOptions batch = options_.batch;
    batch.shard = {};
    batch.arrangement = project.arrangement;
    batch.arrangement.speed = options_.speed.value_or(project.arrangement.speed);
    batch.arrangement.semitones = options_.semitones.value_or(project.arrangement.semitones);
    const ExportOptions& output = batch.output;
    const bool wants_stems = options_.all_stems || !output.stems.empty() || !output.two_stems.empty() ||
                             output.format == AudioFormat::stem;
    if (!wants_stems) batch.output.mix_title = "Mix";
    const Input song{.file = project.source,
                     .track = file.stem().string(),
                     .audio_hash = project.source_hash,
                     .decoder_revision = project.decoder_revision,
                     .audio_track = project.audio_track};
    run_batch_of({&song, 1}, batch, model);
  }

  Model load_model(const EngineOptions& engine) {
    if (const auto downloads = options_.dry_run ? engine.pending_downloads() : std::vector<CatalogueEntry>();
        !downloads.empty()) {
      for (const CatalogueEntry& entry : downloads)
        call_.output.status(concat(entry.name, " would be downloaded first (", size_text(entry.bytes), ")"));
      return plan_request(ModelStore(engine.repo), engine.request());
    }
    ObtainedModel obtained = engine.obtain(call_);
    if (obtained.fell_back) {
      fallback_ = concat("It fell back to ", kBuiltinModel, "; for better stems, run `unbraid models get ",
                         kDefaultModel, "`.");
    }
    return std::move(obtained.model);
  }

  void run_batch_of(std::span<const Input> inputs, BatchOptions batch, const Model& model,
                    const std::function<void()>& on_start = {}) {
    if (!options_.mix.empty()) {
      MixPreset mix = parse_mix(options_.mix, model.layout());
      batch.output.mix_title = std::move(mix.title);
      batch.arrangement.strips = std::move(mix.strips);
    }
    if (options_.to_pipe &&
        export_parts(batch.output, model.layout()).size() + batch.output.sessions.size() != 1) {
      throw usage_error("with -o -, ask for just one file, as with --stems vocals or --mix karaoke");
    }
    model_name_ = model.name;
    const Plan plan = plan_batch(inputs, batch, model, call_.stop, &pool_);
    BatchReport report(plan, call_.output);
    report.show_plan(options_.dry_run);
    if (const std::optional<std::string> warning = check_space(plan)) call_.output.notice(*warning);
    if (options_.dry_run) {
      total_.failed += static_cast<int>(std::ranges::count(plan.jobs, Job::State::failed, &Job::state));
      return;
    }
    if (on_start) on_start();
    const BatchSummary summary = run_batch(plan, {.pool = &pool_, .stop = call_.stop}, [&](BatchEvent event) {
      if (options_.to_pipe && !event.outputs.empty()) {
        send_to_standard_output(event.outputs.front(), call_.stop);
        event.outputs = {"standard output"};
      }
      report.show(event);
      // A later batch of this run must not overwrite them.
      std::ranges::copy(event.outputs, std::back_inserter(options_.batch.other_inputs));
    });
    total_ = {summary.end, total_.done + summary.done, total_.skipped + summary.skipped,
              total_.failed + summary.failed, total_.left + summary.left};
  }

  const Invocation& call_;
  SeparateOptions options_;
  std::optional<WorkFolder> work_folder_;
  Stopwatch stopwatch_;
  ThreadPool pool_;
  BatchSummary total_;
  std::string model_name_;
  std::string fallback_;
};

}  // namespace

int separate_command(const Invocation& call) {
  std::optional<SeparateOptions> options = parse_separate_options(call);
  return options ? SeparateRun(call, *std::move(options)).run() : kExitSuccess;
}

}  // namespace unbraid::cli
