#include "model/import/demucs_bag.h"

#include <algorithm>

#include "model/import/config_search.h"
#include "model/import/yaml.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

DemucsBag bag_from(const Yaml& yaml, const fs::path& folder) {
  constexpr float kMaxWeight = 1e6;
  if (!yaml.has("models"))
    throw Error("is a config, not a model; give it with --config, after its checkpoint");
  const auto signatures = yaml.required<std::vector<std::string>>("models");
  if (signatures.empty() || std::ssize(signatures) > kMaxMembers)
    throw Error(concat("a bag must have from 1 to ", kMaxMembers, " models"));
  DemucsBag bag;
  for (const std::string& signature : signatures) {
    const std::optional<fs::path> file = find_by_signature(folder, signature);
    if (!file) throw Error(concat("its model ", printable(signature), " is not in its folder"));
    bag.files.push_back(*file);
  }
  yaml.read("weights", bag.weights);
  if (!bag.weights.empty() && bag.weights.size() != bag.files.size())
    throw Error("its weights must have a row for each of its models");
  for (const std::vector<float>& row : bag.weights) {
    if (!std::ranges::all_of(row, [](float weight) { return weight >= 0 && weight <= kMaxWeight; }))
      throw Error("its weights must be from 0 to a million");
  }
  if (yaml.has("segment")) bag.notice = "a bag's own segment is not used; give --segment for shorter chunks";
  return bag;
}

}  // namespace

Recipe DemucsBag::recipe(const std::vector<std::string>& models,
                         const std::vector<std::string>& stems) const {
  Stage stage;
  for (const std::string& model : models) stage.members.push_back({.model = model});
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row].size() != stems.size())
      throw Error(concat("each row of its weights must have ", stems.size(), " values, one for each stem"));
    for (std::size_t stem = 0; stem < stems.size(); ++stem)
      stage.members[row].weights[stems[stem]] = weights[row][stem];
  }
  return {.stages = {stage}, .description = "A bag of Demucs models"};
}

bool is_demucs_bag(const fs::path& path) {
  try {
    return is_named_as_yaml(path) && Yaml::from_file(path).has("models");
  } catch (const Error&) {
    return false;
  }
}

DemucsBag read_demucs_bag(const fs::path& path) {
  const Yaml yaml = Yaml::from_file(path);
  return naming_file(path, [&] { return bag_from(yaml, path.parent_path()); });
}

std::optional<fs::path> find_by_signature(const fs::path& folder, const std::string& signature) {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path name = entry.path().filename();
    const bool is_demucs = name.extension() == ".th" || name.extension() == ".safetensors";
    if (is_demucs && signature_of(name) == signature) found.push_back(folder / name);
  }
  if (found.empty()) return std::nullopt;
  return std::ranges::min(found);
}

std::string signature_of(const fs::path& path) {
  constexpr std::size_t kChecksumDigits = 8;
  const std::string stem = path.stem().string();
  const std::size_t dash = stem.find_last_not_of("0123456789abcdef");
  const bool has_checksum = path.extension() == ".th" && dash != std::string::npos && stem[dash] == '-' &&
                            stem.size() - dash > kChecksumDigits;
  return stem.substr(0, has_checksum ? dash : stem.size());
}

}  // namespace unbraid
