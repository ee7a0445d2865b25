#include "app/cli/engine_options.h"

#include <algorithm>
#include <array>

#include "app/cli/model_list.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/os/cpu.h"
#include "dsp/os/file_status.h"
#include "model/import/demucs_bag.h"

namespace unbraid::cli {
namespace {

constexpr int kMaxThreads = 1024;

Error demucs_model_error(std::string_view name) {
  return usage_error(concat("'", printable(name),
                            "' is a Demucs model that Unbraid does not run; use -n htdemucs, ", "-n ",
                            kDefaultModel, " or -n ", kBuiltinModel, ", or see `unbraid models list`"));
}

/// Whether the folder has the name as a model that Unbraid installed there, which carries its config.
bool is_installed_in(const ModelStore& repo, const std::string& name) {
  try {
    if (repo.has_file(name)) repo.look_up(name);
    return repo.has_file(name);
  } catch (const Error&) {
    return false;  // it is a file of the user's
  }
}

/// As in Demucs, a name may stand for a checkpoint or a bag in the folder.
void find_in_repo(const std::filesystem::path& repo, std::string& name, std::filesystem::path& config) {
  if (repo.empty() || name.empty()) return;
  const std::filesystem::path beside = repo / (name + ".yaml");
  const bool has_bag = is_demucs_bag(beside);
  const bool has_config = !has_bag && file_id(beside);
  if (config.empty() && !has_config && is_installed_in(ModelStore(repo), name)) return;
  for (const char* extension : {".safetensors", ".ckpt", ".mlmodelc"}) {
    const std::filesystem::path file = repo / (name + extension);
    if (!file_id(file)) continue;
    if (config.empty() && has_config) config = beside;
    name = file.string();
    return;
  }
  if (const auto file = find_by_signature(repo, name)) {
    name = file->string();
  } else if (has_bag) {
    name = beside.string();
  }
}

/// A licence that limits what may be done is shown even with --quiet. Nothing waits for an answer, so that no
/// script can hang.
void announce_licence(const CatalogueEntry& entry, Output& output) {
  if (!entry.is_permissive()) output.notice(entry.licence_text());
}

Split parse_split(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
    throw usage_error(
        concat("'", printable(text), "' is not a stem and a model, such as vocals=", kBuiltinModel));
  return {.stem = text.substr(0, equals), .model = text.substr(equals + 1)};
}

}  // namespace

void add_recipe_options(Arguments& arguments, ModelRequest& request) {
  arguments.option("--ensemble", "MODEL", "Average this model with it; may be repeated",
                   [&request](auto& value) { request.ensemble.push_back(value); });
  arguments.option("--then", "STEM=MODEL", "Split that stem further; may be repeated",
                   [&request](auto& value) { request.splits.push_back(parse_split(value)); });
}

void add_threads_option(Arguments& arguments, int& threads) {
  arguments.option("-j,--jobs,--threads", "N", "Threads (all cores)",
                   [&threads](auto& value) { threads = parse_integer(value, 0, kMaxThreads); });
}

void EngineOptions::add_to(Arguments& arguments, const std::string& model_flags) {
  arguments.section("Model");
  arguments.option(model_flags, "NAME|PATH",
                   concat("The model (", kDefaultModel, "; failing that, ", kBuiltinModel, ")"),
                   [this](auto& value) { model.name = value; });
  add_recipe_options(arguments, model);
  arguments.option("--config", "YAML", "The config that comes with a checkpoint",
                   [this](auto& value) { model.config = value; });
  arguments.option("--repo", "DIR", "Look for models in this folder", [this](auto& value) { repo = value; });
  arguments.flag("--offline", "Never use the network", offline);
  arguments.option("--precision", "exact|fast",
                   concat("float32, or integer products (", name_of(kDefaultPrecision),
                          "; exact with --raw). int16 or int8 pins which"),
                   [this](auto& value) {
                     std::vector<std::string_view> names(kPrecisions.size());
                     std::ranges::transform(kPrecisions, names.begin(),
                                            [](Precision each) { return name_of(each); });
                     parse_choice(value, names);
                     precision = precision_named(lower_case(value));
                   });

  arguments.section("Separation");
  arguments.option("--overlap", "SHARE", "How much chunks overlap (the model's own)",
                   [this](auto& value) { separation.overlap = parse_number(value); });
  arguments.option("--segment", "SECONDS", "The length of a chunk (the model's own)",
                   [this](auto& value) { separation.segment_seconds = parse_number(value); });
  arguments.flag("--no-split", "One pass, with no chunks", [this] { separation.split = false; });
  arguments.option("--shifts", "N", "Average N shifted passes (1)", [this](auto& value) {
    separation.shifts = std::max(parse_integer(value, 0, kMaxShifts), 1);
  });
  arguments.flag("--raw", "The network's own output, which need not sum to the song", separation.raw);
  add_threads_option(arguments, threads);
  device.add_to(arguments, "Where RoFormers run (auto: where their check was fastest)");
  arguments.section("");
  arguments.option("-s,--sig", "SIG", "", [](auto& value) { throw demucs_model_error(value); });
}

int EngineOptions::thread_count() const {
  return threads > 0 ? threads : usable_cores();
}

ModelRequest EngineOptions::request() const {
  ModelRequest request = model;
  // Raw output is for comparing with a reference.
  request.precision = precision.value_or(separation.raw ? Precision::exact : kDefaultPrecision);
  const ModelStore store(repo);
  const bool is_part = !model.ensemble.empty() || !model.splits.empty();
  if (!is_part || !store.has_file(request.name)) find_in_repo(repo, request.name, request.config);
  const auto find_part = [&](std::string& name) {
    std::filesystem::path config;  // it is found again, beside the file
    if (!store.has_file(name)) find_in_repo(repo, name, config);
    name = from_demucs_name(store, name);
  };
  request.name = from_demucs_name(store, request.name);
  for (std::string& name : request.ensemble) find_part(name);
  for (Split& split : request.splits) find_part(split.model);
  return request;
}

std::vector<CatalogueEntry> EngineOptions::pending_downloads() const {
  return is_offline({offline}) ? std::vector<CatalogueEntry>()
                               : missing_networks(ModelStore(repo), request());
}

ObtainedModel EngineOptions::obtain(const Invocation& call) const {
  ModelRequest asked = request();
  asked.placement = device.placement(call.output);
  ObtainedModel obtained = obtain_model(ModelStore(repo), asked, fetch_options(call, offline, threads));
  if (!obtained.notice.empty()) call.output.notice(obtained.notice);
  report_places(obtained.model, asked.placement, call.output);
  const LoadedNetwork& first = obtained.model.networks.front();
  const std::string chosen =
      first.arithmetic != first.precision ? concat(" (", name_of(first.arithmetic), ")") : "";
  call.output.detail(concat("Model ", obtained.model.name, " (",
                            join(obtained.model.layout().leaf_ids(), ", "), "), ", name_of(first.precision),
                            " precision", chosen, ", ", counted(thread_count(), "thread")));
  return obtained;
}

FetchOptions fetch_options(const Invocation& call, bool offline, int threads) {
  struct Download {
    std::string model;
    std::string terms;                   // a licence that has not been shown
    std::optional<Stopwatch> stopwatch;  // from its first bytes
    std::int64_t first_bytes = 0;        // not 0 if it resumes
  };
  const auto current = std::make_shared<Download>();
  const auto on_progress = [&output = call.output, current](std::int64_t bytes, std::int64_t total) {
    auto& [model, terms, stopwatch, first_bytes] = *current;
    if (bytes <= 0 || total <= 0) return;
    if (!stopwatch) {
      stopwatch.emplace();
      first_bytes = bytes;
      output.status(concat("Downloading ", model, " (", size_text(total), terms, ")"));
    }
    if (!output.is_progress_due() && bytes < total) return;
    output.event(json_event("download").text("model", model).integer("bytes", bytes).integer("total", total));
    const double since_start =
        static_cast<double>(bytes - first_bytes) / static_cast<double>(total - first_bytes + 1);
    output.progress(model, static_cast<double>(bytes) / static_cast<double>(total),
                    seconds_left(stopwatch->seconds(), since_start));
  };
  const auto on_start = [&output = call.output, current](const CatalogueEntry& entry) {
    *current = {.model = entry.name, .terms = entry.is_permissive() ? "; " + entry.licence : ""};
    announce_licence(entry, output);
  };
  // A failure is told by whoever goes on to use the model.
  const auto on_checked = [&output = call.output](const CheckResult& result) {
    output.event(check_event(result));
    if (result.verdict != Verdict::failed) output.status(describe(result));
  };
  return {
      .offline = offline,
      .on_progress = on_progress,
      .stop = call.stop,
      .on_start = on_start,
      .on_check = [&output = call.output](const std::string& model) { output.status("Checking " + model); },
      .on_checked = on_checked,
      .on_trial =
          [&output = call.output](const std::string& model) {
            output.status(concat("Finding the quickest arithmetic for ", model, ", which is done once"));
          },
      .threads = threads};
}

std::string from_demucs_name(const ModelStore& store, const std::string& name) {
  constexpr auto kDemucsModels =
      std::to_array<std::string_view>({"demucs", "hdemucs_mmi", "mdx", "mdx_extra", "mdx_extra_q", "mdx_q",
                                       "repro_mdx_a", "repro_mdx_a_hybrid_only", "repro_mdx_a_time_only"});
  if (store.knows(name)) return name;
  if (std::ranges::count(kDemucsModels, name) > 0) throw demucs_model_error(name);
  const CatalogueEntry* const entry = store.catalogue().find_by_signature(name);
  return entry != nullptr ? entry->name : name;
}

}  // namespace unbraid::cli
