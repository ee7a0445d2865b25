#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/engine_options.h"
#include "app/cli/model_list.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

constexpr const char* kModelsUsage =
    R"(Usage: unbraid models list              Show every model, and which are installed
       unbraid models get NAME...       Download models of the catalogue
       unbraid models add FILE [NAME]   Install a .ckpt, .safetensors, .mlmodelc or recipe
       unbraid models save NAME OPTIONS Save -n, --ensemble and --then as a recipe
       unbraid models remove NAME...    Delete installed models)";

void report_installed(const ModelStore& store, const std::string& name, Output& output) {
  output.event(json_event("installed").text("model", name));
  output.status(concat(name, " is installed",
                       store.has_file(name) ? " in " + store.path_of(name).parent_path().string() : "",
                       "; use it with -n ", name));
}

}  // namespace

void list_models(const ModelStore& store, Output& output) {
  std::vector<ModelListing> models = store.list();
  for (const CatalogueEntry& entry : store.catalogue().entries) {
    if (entry.is_encoder()) models.push_back({entry.name, store.is_installed(entry.name), entry});
  }
  int name_columns = 0;
  for (const ModelListing& model : models) name_columns = std::max(name_columns, columns_of(model.name) + 2);
  const auto row = [&](std::string_view name, std::string_view state, std::string_view size,
                       std::string_view sdr, std::string_view about) {
    output.result(
        concat(padded(name, name_columns), padded(state, 11), padded(size, 10), padded(sdr, 9), about));
  };
  row("Model", "State", "Size", "SDR", "Description");
  for (const auto& [name, installed, published, is_recipe] : models) {
    row(name, installed ? "installed" : "available", size_text(published.bytes),
        published.sdr ? fixed(*published.sdr, 1) + " dB" : "",
        published.description + (published.licence.empty() ? "" : " (" + published.licence + ")"));
    JsonObject event = json_event(published.is_encoder() ? "encoder" : "model")
                           .text("model", name)
                           .boolean("installed", installed);
    event.boolean("default", name == kDefaultModel).integer("bytes", published.bytes);
    published.sdr ? event.number("sdr", *published.sdr, 2) : event.null("sdr");
    output.event(event.text("description", published.description).text("licence", published.licence));
  }
}

int models_command(const Invocation& call) {
  std::filesystem::path config;
  std::filesystem::path repo;
  std::string name;
  bool offline = false;
  ModelRequest recipe;
  Arguments arguments(kModelsUsage);
  arguments.option("--config", "YAML", "With add: the config that comes with the checkpoint",
                   [&](auto& value) { config = value; });
  arguments.option("-n,--name", "NAME", "With add: the name to give it. With save: the first model",
                   [&](auto& value) { name = value; });
  add_recipe_options(arguments, recipe);
  arguments.option("--repo", "DIR", "Keep models in this folder", [&](auto& value) { repo = value; });
  arguments.flag("--offline", "Never use the network", offline);
  call.output.add_options(arguments);
  const auto words = arguments.parse(call.words);
  if (!words) return kExitSuccess;

  const std::string action = words->empty() ? "list" : lower_case(words->front());
  parse_choice(action, {"list", "get", "add", "save", "remove"});
  const auto operands = std::span(*words).subspan(words->empty() ? 0 : 1);
  const ModelStore store(repo);
  if (action != "save" && (!recipe.ensemble.empty() || !recipe.splits.empty()))
    throw usage_error("--ensemble and --then go with `unbraid models save NAME`");
  if (action == "list" && operands.empty()) {
    list_models(store, call.output);
  } else if (action == "get" && !operands.empty()) {
    for (const std::string& model : operands) {
      refuse_demucs_model(store, model);
      if (model != kBuiltinModel) fetch_model(store, model, fetch_options(call, offline));
      report_installed(store, model, call.output);
    }
  } else if (action == "add" && (operands.size() == 1 || (operands.size() == 2 && name.empty()))) {
    const AddedModel added = add_model(store, operands[0], config, operands.size() == 2 ? operands[1] : name);
    if (!added.notice.empty()) call.output.notice(added.notice);
    report_installed(store, added.name, call.output);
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
        "use `unbraid models list`, `get NAME...`, `add FILE [NAME]`, `save NAME` or `remove NAME...`");
  }
  return kExitSuccess;
}

}  // namespace unbraid::cli
