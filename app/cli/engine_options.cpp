#include "app/cli/engine_options.h"

#include <algorithm>
#include <array>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/os/cpu.h"
#include "dsp/os/file_status.h"

namespace unbraid::cli {
namespace {

constexpr int kMaxThreads = 1024;

Error demucs_model_error(std::string_view name) {
  return usage_error(concat("'", printable(name), "' is a Demucs model, which Unbraid does not run; use -n ",
                            kDefaultModel, " or -n ", kBuiltinModel, ", or see `unbraid models list`"));
}

/// As in Demucs, a name may stand for a checkpoint in the folder, with its YAML beside it.
void find_in_repo(const std::filesystem::path& repo, std::string& name, std::filesystem::path& config) {
  if (repo.empty() || name.empty()) return;
  const std::filesystem::path beside = repo / (name + ".yaml");
  for (const char* extension : {".safetensors", ".ckpt", ".mlmodelc"}) {
    const std::filesystem::path file = repo / (name + extension);
    if (!file_id(file)) continue;
    if (config.empty() && file_id(beside)) config = beside;
    name = file.string();
    return;
  }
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
                   concat("float32, or 16-bit products (", name_of(kDefaultPrecision), "; exact with --raw)"),
                   [this](auto& value) {
                     parse_choice(value, {name_of(Precision::exact), name_of(Precision::fast)});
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
  arguments.option("-j,--jobs,--threads", "N", "Threads (all cores)",
                   [this](auto& value) { threads = parse_integer(value, 0, kMaxThreads); });
  arguments.option("-d,--device", "cpu", "For scripts written for Demucs", [](auto& value) {
    if (lower_case(value) == "cpu") return;
    throw usage_error(
        concat("Unbraid runs on the CPU and not on '", printable(value), "'; use -d cpu, or leave it out"));
  });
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
    refuse_demucs_model(store, name);
  };
  refuse_demucs_model(store, request.name);
  for (std::string& name : request.ensemble) find_part(name);
  for (Split& split : request.splits) find_part(split.model);
  return request;
}

std::vector<CatalogueEntry> EngineOptions::pending_downloads() const {
  return is_offline({offline}) ? std::vector<CatalogueEntry>()
                               : missing_networks(ModelStore(repo), request());
}

ObtainedModel EngineOptions::obtain(const Invocation& call) const {
  const ModelRequest asked = request();
  ObtainedModel obtained = obtain_model(ModelStore(repo), asked, fetch_options(call, offline));
  if (!obtained.notice.empty()) call.output.notice(obtained.notice);
  call.output.detail(concat(
      "Model ", obtained.model.name, " (", join(obtained.model.layout().leaf_ids(), ", "), "), ",
      name_of(obtained.model.networks.front().precision), " precision, ", counted(thread_count(), "thread")));
  return obtained;
}

FetchOptions fetch_options(const Invocation& call, bool offline) {
  struct Download {
    std::string model;
    std::optional<Stopwatch> stopwatch;  // from its first bytes
    std::int64_t first_bytes = 0;        // not 0 if it resumes
  };
  const auto current = std::make_shared<Download>();
  const auto on_progress = [&output = call.output, current](std::int64_t bytes, std::int64_t total) {
    auto& [model, stopwatch, first_bytes] = *current;
    if (bytes <= 0 || total <= 0) return;
    if (!stopwatch) {
      stopwatch.emplace();
      first_bytes = bytes;
      output.status(concat("Downloading ", model, " (", size_text(total), ")"));
    }
    if (!output.is_progress_due() && bytes < total) return;
    output.event(json_event("download").text("model", model).integer("bytes", bytes).integer("total", total));
    const double since_start =
        static_cast<double>(bytes - first_bytes) / static_cast<double>(total - first_bytes + 1);
    output.progress(model, static_cast<double>(bytes) / static_cast<double>(total),
                    seconds_left(stopwatch->seconds(), since_start));
  };
  return {.offline = offline,
          .on_progress = on_progress,
          .stop = call.stop,
          .on_start = [current](const CatalogueEntry& entry) { *current = {.model = entry.name}; }};
}

void refuse_demucs_model(const ModelStore& store, const std::string& name) {
  constexpr std::array<std::string_view, 12> kDemucsModels{"demucs",
                                                           "hdemucs_mmi",
                                                           "htdemucs",
                                                           "htdemucs_6s",
                                                           "htdemucs_ft",
                                                           "mdx",
                                                           "mdx_extra",
                                                           "mdx_extra_q",
                                                           "mdx_q",
                                                           "repro_mdx_a",
                                                           "repro_mdx_a_hybrid_only",
                                                           "repro_mdx_a_time_only"};
  if (std::ranges::count(kDemucsModels, name) > 0 && !store.knows(name)) throw demucs_model_error(name);
}

}  // namespace unbraid::cli
