// libFuzzer's entry point for the parsers that we wrote. UNBRAID_FUZZ names the one to run. A parser may
// throw an Error; anything else that it does wrong ends the process.

#include <cstdint>
#include <cstdlib>
#include <map>

#include "app/engine/export/name_template.h"
#include "dsp/base/error.h"
#include "dsp/os/user_folders.h"
#include "model/import/checkpoint.h"
#include "model/import/demucs_metadata.h"
#include "model/import/mil.h"
#include "model/import/msst.h"
#include "model/recipe/recipe_file.h"
#include "model/recipe/recipe_plan.h"
#include "model/weights/safetensors.h"

namespace unbraid {
namespace {

void insist(bool holds) {
  if (!holds) std::abort();
}

void check_whole(const StoredTensor& tensor) {
  insist(std::ssize(tensor.values) == value_count(tensor.shape));
}

void fuzz_pickle(std::string_view bytes) {
  for (const auto& [name, record] : list_tensors(bytes)) check_whole(gather_tensor(record, bytes));
  for (const auto& [key, text] : demucs_metadata(Pickle(bytes).root())) insist(!text.empty());
}

void fuzz_yaml(std::string_view text) {
  const Yaml yaml{std::string(text)};
  const MsstSettings settings = read_msst_settings(yaml);
  insist(settings.overlap >= 0 && settings.overlap < 1);
  insist(settings.remainder.empty() || settings.stems.size() == 1);
  yaml.refuse_other_keys("model", {"dim"});
}

void fuzz_safetensors(std::string_view bytes) {
  for (const auto& [name, tensor] : read_safetensors(bytes).tensors) check_whole(tensor);
}

void fuzz_mil(std::string_view text) {
  for (const auto& [name, constant] : parse_mil(text).constants) {
    if (!constant.blob) check_whole({constant.shape, constant.values});
  }
}

/// The name "me" stands for the recipe itself, "four" for a network of four stems, and any other for one of
/// one.
void fuzz_recipe(std::string_view text) {
  if (const auto named = Combination::named(text, [](std::string_view name) { return name.size() % 4 == 1; }))
    insist(named->name() == text);
  const Recipe recipe = parse_recipe(text);
  insist(parse_recipe(to_json(recipe)) == recipe);
  const RecipePlan plan =
      plan_recipe(recipe, [&](const std::string& name) -> std::variant<NetworkInfo, Recipe> {
        if (name == "me") return recipe;
        if (name == "four") return NetworkInfo{.stems = {"drums", "bass", "other", "vocals"}};
        return NetworkInfo{.stems = {name}};
      });
  std::size_t outputs = 0;
  for (const StagePlan& stage : plan.stages) outputs += stage.outputs.size();
  insist(outputs == plan.layout.stems().size() && plan.layout.leaf_count() <= kMaxStems);
  for (const Stem& stem : plan.layout.stems())
    insist(plan.stages[plan.place_of(stem.id).stage].input == stem.parent);
}

/// The first line is the template, and the rest the value of every field.
void fuzz_template(std::string_view text) {
  const std::string_view pattern = text.substr(0, text.find('\n'));
  NameValues values;
  for (std::size_t field = 0; field < kNameFields.size(); ++field) {
    values[static_cast<NameField>(field)] = text.substr(std::min(pattern.size() + 1, text.size()));
  }
  const std::filesystem::path path =
      parse_name_template(pattern).expand(values, 1 + static_cast<int>(text.size() % 2));
  insist(path.is_relative() && path.has_filename());
  for (const auto& part : path) insist(part != ".." && part.native().size() <= kMaxNameBytes);
}

}  // namespace
}  // namespace unbraid

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace unbraid;
  static const auto parser =
      std::map<std::string, void (*)(std::string_view)>{
          {"pickle", fuzz_pickle}, {"safetensors", fuzz_safetensors}, {"mil", fuzz_mil},
          {"yaml", fuzz_yaml},     {"recipe", fuzz_recipe},           {"template", fuzz_template}}
          .at(environment("UNBRAID_FUZZ").value_or(""));
  try {
    parser({reinterpret_cast<const char*>(data), size});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
