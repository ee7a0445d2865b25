#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/engine_options.h"
#include "app/cli/model_list.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "model/import/other_programs.h"

namespace unbraid::cli {
namespace {

constexpr const char* kModelsUsage =
    R"(Usage: unbraid models list               Show what every model gives, its download and its time
       unbraid models get NAME...        Download models of the catalogue
       unbraid models add FILE [NAME]    Install a checkpoint, a recipe or a bag of Demucs's
       unbraid models import [FOLDER...] Install the models of UVR, audio-separator and Demucs
       unbraid models check NAME...      Score models on a clip whose true stems are known
       unbraid models save NAME OPTIONS  Save -n, --ensemble and --then as a recipe
       unbraid models remove NAME...     Delete installed models)";

using Operands = std::span<const std::string>;

void report_installed(const ModelStore& store, const std::string& name, Output& output) {
  output.event(json_event("installed").text("model", name));
  output.status(concat(name, " is installed",
                       store.has_file(name) ? " in " + store.path_of(name).parent_path().string() : "",
                       "; use it with -n ", name));
}

/// Also says if the model has failed its check, which is no reason to fail: it still runs.
void report_ready(const ModelStore& store, const std::string& name, Output& output) {
  report_installed(store, name, output);
  if (const std::string warning = store.warning_for(name); !warning.empty()) output.notice(warning);
}

/// A Core ML bundle is a folder too.
bool is_folder_of_models(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) && path.extension() != ".mlmodelc" &&
         !file_id(path / "model.mil") && !file_id(path / "weights/weight.bin");
}

void import_folders(const ModelStore& store, Operands named, const FetchOptions& options, Output& output) {
  using Outcome = FoundModel::Outcome;
  const auto folders = named.empty() ? other_programs_folders()
                                     : std::vector<std::filesystem::path>(named.begin(), named.end());
  if (folders.empty())
    throw Error(
        "found no folder of UVR's, audio-separator's or Demucs's; name one after `unbraid models import`");
  const std::vector<FoundModel> found = add_folders(store, folders, options, [&](const FoundModel& model) {
    if (model.outcome == Outcome::skipped) {
      output.event(json_event("skipped").text("input", model.file.string()).text("message", model.note));
      return output.problem("skipped " + model.note);
    }
    if (!model.note.empty()) output.notice(model.note);
    report_ready(store, model.name, output);
  });
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(found, outcome, &FoundModel::outcome);
  };
  if (count(Outcome::skipped) == std::ssize(found)) throw Error("found no model that Unbraid can run");
  output.status(concat(counted(count(Outcome::added), "model"), " added, ", count(Outcome::present),
                       " already installed, ", count(Outcome::skipped), " skipped"));
}

int check_models(const ModelStore& store, Operands names, ModelRequest request, FetchOptions options,
                 Output& output) {
  options.on_checked = [&output](const CheckResult& result) {
    output.event(check_event(result));
    print_check(result, output);
  };
  int exit_code = kExitSuccess;
  for (const std::string& name : names) {
    request.name = name;
    if (check_model(store, request, options).back().verdict == Verdict::failed) exit_code = kExitFailure;
    for (const DeviceCheck& check : check_devices(store, request, options))
      report_device_check(check, output);
  }
  return exit_code;
}

}  // namespace

int models_command(const Invocation& call) {
  std::filesystem::path config;
  std::filesystem::path repo;
  std::string name;
  bool offline = false;
  int threads = 0;
  ModelRequest recipe;
  DeviceOption device;
  Arguments arguments(kModelsUsage);
  arguments.option("--config", "YAML", "With add or check: the config that comes with the checkpoint",
                   [&](auto& value) { config = value; });
  arguments.option("-n,--name", "NAME", "With add: the name to give it. With save: the first model",
                   [&](auto& value) { name = value; });
  add_recipe_options(arguments, recipe);
  arguments.option("--repo", "DIR", "Keep models in this folder", [&](auto& value) { repo = value; });
  arguments.flag("--offline", "Never use the network", offline);
  add_threads_option(arguments, threads);
  device.add_to(arguments, "With check: the device to try (auto: every graphics card)");
  call.output.add_options(arguments);
  const auto words = arguments.parse(call.words);
  if (!words) return kExitSuccess;

  const std::string action = words->empty() ? "list" : lower_case(words->front());
  parse_choice(action, {"list", "get", "add", "import", "check", "save", "remove"});
  const Operands operands = std::span(*words).subspan(words->empty() ? 0 : 1);
  const ModelStore store(repo);
  const FetchOptions fetching = fetch_options(call, offline, threads);
  if (action != "save" && (!recipe.ensemble.empty() || !recipe.splits.empty()))
    throw usage_error("--ensemble and --then go with `unbraid models save NAME`");
  const bool adds_folder = action == "add" && operands.size() == 1 && is_folder_of_models(operands[0]);
  if (action == "list" && operands.empty()) {
    list_models(store, call.output);
  } else if (action == "get" && !operands.empty()) {
    for (const std::string& asked : operands) {
      const std::string model = from_demucs_name(store, asked);
      if (model != kBuiltinModel) fetch_model(store, model, fetching);
      report_ready(store, model, call.output);
    }
  } else if (action == "import" || adds_folder) {
    if (!config.empty() || !name.empty())
      throw usage_error("--config and --name go with one file, not a folder");
    import_folders(store, operands, fetching, call.output);
  } else if (action == "add" && (operands.size() == 1 || (operands.size() == 2 && name.empty()))) {
    const AddedModel added =
        add_model(store, operands[0], config, operands.size() == 2 ? operands[1] : name, fetching);
    if (!added.notice.empty()) call.output.notice(added.notice);
    report_ready(store, added.name, call.output);
  } else if (action == "check" && !operands.empty()) {
    return check_models(store, operands, {.config = config, .placement = device.placement(call.output)},
                        fetching, call.output);
  } else if (action == "save" && operands.size() == 1) {
    recipe.name = name;
    store.save(operands[0], recipe_of(store, recipe));
    call.output.event(json_event("saved").text("model", operands[0]));
    call.output.status(
        concat("Saved ", store.path_of(operands[0]).string(), "; use it with -n ", operands[0]));
  } else if (action == "remove" && !operands.empty()) {
    for (const std::string& model : operands) {
      store.remove(model);
      call.output.event(json_event("removed").text("model", model));
      call.output.status("Removed " + model);
    }
  } else {
    throw usage_error(
        "use `unbraid models list`, `get NAME...`, `add FILE [NAME]`, `import [FOLDER...]`, `check NAME...`, "
        "`save NAME` or `remove NAME...`");
  }
  return kExitSuccess;
}

}  // namespace unbraid::cli
