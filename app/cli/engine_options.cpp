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
ModelRequest found_in_repo(ModelRequest request, const std::filesystem::path& repo) {
  if (repo.empty() || request.name.empty()) return request;
  const std::filesystem::path config = repo / (request.name + ".yaml");
  for (const char* extension : {".safetensors", ".ckpt", ".mlmodelc"}) {
    const std::filesystem::path file = repo / (request.name + extension);
    if (file_id(file))
      return {file, request.config.empty() && file_id(config) ? config : request.config, request.precision};
  }
  return request;
}

}  // namespace

void EngineOptions::add_to(Arguments& arguments, const std::string& model_flags) {
  arguments.section("Model");
  arguments.option(model_flags, "NAME|PATH",
                   concat("The model (", kDefaultModel, "; failing that, ", kBuiltinModel, ")"),
                   [this](auto& value) { model.name = value; });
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
  arguments.option("--overlap", "SHARE", concat("How much chunks overlap (", separation.overlap, ")"),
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

std::optional<CatalogueEntry> EngineOptions::pending_download() const {
  if (is_offline({offline})) return std::nullopt;
  const ModelStore store(repo);
  const std::string name = model.name.empty() ? std::string(kDefaultModel) : found_in_repo(model, repo).name;
  const CatalogueEntry* const entry = store.catalogue().find(name);
  return entry != nullptr && !store.is_installed(name) ? std::optional(*entry) : std::nullopt;
}

ObtainedModel EngineOptions::obtain(const Invocation& call) const {
  const ModelStore store(repo);
  ModelRequest request = found_in_repo(model, repo);
  // Raw output is for comparing with a reference.
  request.precision = precision.value_or(separation.raw ? Precision::exact : kDefaultPrecision);
  refuse_demucs_model(store, request.name);
  const std::string name = request.name.empty() ? std::string(kDefaultModel) : request.name;
  ObtainedModel obtained = obtain_model(store, request, fetch_options(call, name, offline));
  if (!obtained.notice.empty()) call.output.notice(obtained.notice);
  call.output.detail(
      concat("Model ", obtained.model.name, " (", join(obtained.model.network->info().stems, ", "), "), ",
             name_of(obtained.model.precision), " precision, ", counted(thread_count(), "thread")));
  return obtained;
}

FetchOptions fetch_options(const Invocation& call, const std::string& model, bool offline) {
  struct Start {
    Stopwatch stopwatch;
    std::int64_t bytes;  // not 0 if the download resumes
  };
  auto on_progress = [&output = call.output, model, start = std::optional<Start>()](
                         std::int64_t bytes, std::int64_t total) mutable {
    if (bytes <= 0 || total <= 0) return;
    if (!start) {
      start = Start{{}, bytes};
      output.status(concat("Downloading ", model, " (", size_text(total), ")"));
    }
    if (!output.is_progress_due() && bytes < total) return;
    output.event(json_event("download").text("model", model).integer("bytes", bytes).integer("total", total));
    const double since_start =
        static_cast<double>(bytes - start->bytes) / static_cast<double>(total - start->bytes + 1);
    output.progress(model, static_cast<double>(bytes) / static_cast<double>(total),
                    seconds_left(start->stopwatch.seconds(), since_start));
  };
  return {offline, std::move(on_progress), call.stop};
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
  if (std::ranges::count(kDemucsModels, name) > 0 && !store.is_installed(name))
    throw demucs_model_error(name);
}

}  // namespace unbraid::cli
