#include "model/recipe/recipe_file.h"

#include <algorithm>
#include <set>

#include "dsp/os/file.h"
#include "model/weights/json.h"

namespace unbraid {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t kMaxRecipeBytes = 256 << 10;
constexpr double kMaxWeight = 1e6;

void require_object(const Json& json, std::string_view what, std::initializer_list<std::string_view> keys) {
  if (!json.is_object()) throw Error(concat(what, " must be an object, between { and }"));
  for (const auto& [key, value] : json.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw Error(concat(what, " has \"", printable(key), "\", which is none of ", join(keys, ", ")));
  }
}

const Json& list_in(const Json& json, const char* key) {
  if (!json.contains(key) || !json[key].is_array() || json[key].empty())
    throw Error(concat('"', key, "\" must be a list with something in it, between [ and ]"));
  return json[key];
}

/// The library would keep the last of them in silence.
void refuse_repeated_keys(std::string_view text) {
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int, Json::parse_event_t event, const Json& parsed) {
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(parsed.get<std::string>()).second)
      throw Error(concat('"', printable(parsed.get<std::string>()), "\" is given twice"));
    return true;
  };
  std::ignore = Json::parse(text, watch);
}

Role read_role(const std::string& name) {
  for (const Role role : kRoles) {
    if (name_of(role) == lower_case(name)) return role;
  }
  throw Error(concat("a role must be drums, bass, other or vocals, not \"", printable(name), '"'));
}

Member read_member(const Json& json) {
  if (json.is_string()) return {.model = json.get<std::string>()};
  require_object(json, "a model", {"name", "weights"});
  Member member{.model = json.at("name").get<std::string>()};
  for (const auto& [stem, weight] : json.value("weights", std::map<std::string, double>())) {
    if (weight < 0 || weight > kMaxWeight)
      throw Error(concat("the weight of ", printable(stem), " must be from 0 to a million, not ", weight));
    member.weights[stem] = static_cast<float>(weight);
  }
  return member;
}

StemChoice read_choice(const Json& json, std::initializer_list<std::string_view> keys) {
  if (json.is_string()) return {.id = json.get<std::string>()};
  require_object(json, "a stem", keys);
  StemChoice choice{.id = json.at("id").get<std::string>(), .from = json.value("from", "")};
  if (json.contains("role")) choice.role = read_role(json["role"].get<std::string>());
  return choice;
}

Stage read_stage(const Json& json) {
  require_object(json, "a stage", {"input", "models", "stems", "remainder"});
  Stage stage{.input = json.value("input", "")};
  for (const Json& member : list_in(json, "models")) stage.members.push_back(read_member(member));
  if (json.contains("stems")) {
    for (const Json& stem : list_in(json, "stems"))
      stage.stems.push_back(read_choice(stem, {"id", "from", "role"}));
  }
  if (json.contains("remainder")) stage.remainder = read_choice(json["remainder"], {"id", "role"});
  return stage;
}

nlohmann::ordered_json written(const StemChoice& choice) {
  if (choice.from.empty() && !choice.role) return choice.id;
  nlohmann::ordered_json json{{"id", choice.id}};
  if (!choice.from.empty()) json["from"] = choice.from;
  if (choice.role) json["role"] = name_of(*choice.role);
  return json;
}

nlohmann::ordered_json written(const Member& member) {
  if (member.weights.empty()) return member.model;
  return {{"name", member.model}, {"weights", member.weights}};
}

nlohmann::ordered_json written(const Stage& stage) {
  nlohmann::ordered_json json;
  if (!stage.input.empty()) json["input"] = stage.input;
  for (const Member& member : stage.members) json["models"].push_back(written(member));
  for (const StemChoice& stem : stage.stems) json["stems"].push_back(written(stem));
  if (stage.remainder) json["remainder"] = written(*stage.remainder);
  return json;
}

}  // namespace

Recipe parse_recipe(std::string_view text) {
  return reading_json("the recipe", [&] {
    const Json json = parse_json(text);
    if (!json.is_object() || !json.contains("unbraid_recipe") || !json["unbraid_recipe"].is_number_integer())
      throw Error("is not a recipe, which starts with {\"unbraid_recipe\": 1");
    if (json["unbraid_recipe"] != kRecipeFormatVersion)
      throw Error(
          concat("is a recipe of format ", json["unbraid_recipe"].dump(), ", which needs a newer Unbraid"));
    refuse_repeated_keys(text);
    require_object(json, "the recipe", {"unbraid_recipe", "description", "stages"});
    Recipe recipe{.description = json.value("description", "")};
    for (const Json& stage : list_in(json, "stages")) recipe.stages.push_back(read_stage(stage));
    return recipe;
  });
}

std::string to_json(const Recipe& recipe) {
  nlohmann::ordered_json json{{"unbraid_recipe", kRecipeFormatVersion}};
  if (!recipe.description.empty()) json["description"] = recipe.description;
  for (const Stage& stage : recipe.stages) json["stages"].push_back(written(stage));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

bool is_recipe_file(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".json";
}

std::string recipe_name(const std::filesystem::path& path) {
  const std::filesystem::path name = path.stem();
  return (lower_case(name.extension().string()) == ".recipe" ? name.stem() : name).string();
}

Recipe read_recipe(const std::filesystem::path& path) {
  const std::string text = read_file(path, kMaxRecipeBytes);
  return naming_file(path, [&] { return parse_recipe(text); });
}

}  // namespace unbraid
