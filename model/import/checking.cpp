#include "model/import/checking.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "dsp/os/cpu.h"
#include "model/check/check.h"
#include "model/import/import_model.h"
#include "model/import/request_plan.h"
#include "model/store/arithmetic_trial.h"

namespace unbraid {
namespace {

int threads_of(const FetchOptions& options) {
  return options.threads > 0 ? options.threads : usable_cores();
}

CheckResult report_check(const std::string& name, const FetchOptions& options,
                         FunctionRef<CheckResult(const Workers&)> check) {
  if (options.on_check) options.on_check(name);
  ThreadPool pool(threads_of(options));
  CheckResult result = check({.pool = &pool, .stop = options.stop});
  if (options.on_checked) options.on_checked(result);
  return result;
}

/// Fetches it if need be, which checks it already.
CheckResult check_stored_network(const ModelStore& store, const std::string& name,
                                 const FetchOptions& options) {
  if (name == kBuiltinModel) return run_check(name, builtin_model_file(), options);
  if (!store.is_installed(name)) {
    fetch_model(store, name, options);
    if (std::optional<CheckResult> kept = store.check_of(name)) return *kept;
  }
  const std::filesystem::path path = store.path_of(name);
  const ModelFile file = open_model_file(path);
  CheckResult result = naming_file(path, [&] { return run_check(name, file, options); });
  store.keep_check(result);
  return result;
}

/// Such a request is checked with no plan, since a network may have too many stems for any.
bool names_one_network(const ModelStore& store, const ModelRequest& request) {
  return request.ensemble.empty() && request.splits.empty() && request.config.empty() &&
         store.knows(request.name) && std::holds_alternative<NetworkInfo>(store.look_up(request.name));
}

}  // namespace

CheckResult run_check(const std::string& name, const ModelFile& file, const FetchOptions& options) {
  return report_check(name, options,
                      [&](const Workers& workers) { return check_network(name, file, workers); });
}

ArithmeticChooser arithmetic_by_trial(const FetchOptions& options) {
  return [options](const std::string& name, const std::string& hash, const ModelFile& file) {
    if (const std::optional<Precision> chosen = stored_trial(hash).choice()) return *chosen;
    check_buildable(file);  // so that a wrong config gets its error, and no word of a trial
    if (options.on_trial) options.on_trial(name);
    ThreadPool pool(threads_of(options));
    return try_arithmetics(name, hash, file, {.pool = &pool, .stop = options.stop});
  };
}

void install_checked(const ModelStore& store, const std::string& name, const ModelFile& file,
                     Provenance provenance, const FetchOptions& options) {
  if (!options.check) {
    check_buildable(file);
    return store.install(name, file, provenance);
  }
  const CheckResult result = run_check(name, file, options);
  store.install(name, file, provenance);
  store.keep_check(result);
}

std::vector<CheckResult> check_model(const ModelStore& store, const ModelRequest& request,
                                     const FetchOptions& options) {
  if (names_one_network(store, request)) return {check_stored_network(store, request.name, options)};

  ModelRequest on_processor = request;
  on_processor.placement = {.processor_only = true};
  const RequestPlan plan(store, on_processor);
  std::vector<CheckResult> results;
  for (const PlannedNetwork& network : plan.plan().networks) {
    const ModelFile* const file = plan.file_of(network.name);
    std::optional<CheckResult> kept = file == nullptr ? store.check_of(network.name) : std::nullopt;
    if (kept) {
      if (options.on_checked) options.on_checked(*kept);
      results.push_back(std::move(*kept));
    } else {
      results.push_back(file != nullptr ? run_check(network.name, *file, options)
                                        : check_stored_network(store, network.name, options));
    }
  }
  if (results.front().model == plan.combination().name()) return results;
  const Model model = plan.load(arithmetic_by_trial(options));
  results.push_back(report_check(
      model.name, options, [&](const Workers& workers) { return check_recipe(model, results, workers); }));
  if (!plan.reads_files()) store.keep_check(results.back());
  return results;
}

std::vector<DeviceCheck> check_devices(const ModelStore& store, const ModelRequest& request,
                                       const FetchOptions& options) {
  std::vector<DeviceCheck> checks;
  const auto check_file = [&](const std::string& name, const ModelFile& file) {
    const std::vector<vulkan::DeviceInfo> devices = devices_to_check(file, request.placement);
    if (devices.empty()) return;
    if (options.on_check)
      options.on_check(concat(name, " on ", devices.size() == 1 ? devices[0].name : "each card"));
    ThreadPool pool(threads_of(options));
    std::ranges::move(check_on_devices(name, file, devices, {.pool = &pool, .stop = options.stop}),
                      std::back_inserter(checks));
  };
  const auto check_stored = [&](const std::string& name) {
    if (store.has_file(name)) check_file(name, open_model_file(store.path_of(name)));
  };
  if (names_one_network(store, request)) {
    check_stored(request.name);
    return checks;
  }
  const RequestPlan plan(store, request);
  for (const PlannedNetwork& network : plan.plan().networks) {
    const ModelFile* const given = plan.file_of(network.name);
    given != nullptr ? check_file(network.name, *given) : check_stored(network.name);
  }
  return checks;
}

}  // namespace unbraid
