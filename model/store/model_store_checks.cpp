// The part of ModelStore that keeps the results of checks.

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/store/model_store.h"
#include "model/weights/model_file.h"

namespace unbraid {

std::vector<std::filesystem::path> ModelStore::check_places_of(std::string_view name) const {
  const std::string file = concat(name, ".check");
  return {own_ / file, downloads_ / file};
}

std::optional<std::string> ModelStore::content_hash(std::string_view name) const {
  if (name == kBuiltinModel) return revision(name);
  if (is_recipe(name)) return recipe_hash(name, &ModelStore::content_hash);
  if (!has_file(name)) return std::nullopt;
  try {
    return open_model_file(path_of(name)).hash();
  } catch (const Error&) {
    return std::nullopt;  // load() says why
  }
}

std::optional<CheckResult> ModelStore::check_of(std::string_view name) const {
  if (name == kBuiltinModel || !is_plain_name(name)) return std::nullopt;
  for (const std::filesystem::path& path : check_places_of(name)) {
    std::optional<CheckResult> result = read_check_result(path);
    if (!result || result->hash != content_hash(name)) continue;
    result->model = name;
    return result;
  }
  return std::nullopt;
}

void ModelStore::keep_check(CheckResult result) const {
  const std::optional<std::string> hash = content_hash(result.model);
  if (!hash || result.model == kBuiltinModel || !is_plain_name(result.model)) return;
  if (is_recipe(result.model)) result.hash = *hash;
  const std::vector<std::filesystem::path> places = check_places_of(result.model);
  const bool is_own = path_of(result.model).parent_path() == places.front().parent_path();
  write_check_result(result, is_own || is_recipe(result.model) ? places.front() : places.back());
}

std::string ModelStore::warning_for(std::string_view name) const {
  if (!is_installed(name)) return "";
  std::vector<std::string> names;
  if (is_recipe(name)) {
    for (const PlannedNetwork& network : plan(name).networks) names.push_back(network.name);
  }
  names.emplace_back(name);
  for (const std::string& part : names) {
    const std::optional<CheckResult> result = check_of(part);
    if (result && result->verdict == Verdict::failed) return describe(*result);
  }
  return "";
}

}  // namespace unbraid
