#include "model/store/catalogue.h"

#include <algorithm>
#include <array>

#include "dsp/os/file.h"
#include "dsp/os/user_folders.h"
#include "model/recipe/recipe_file.h"
#include "model/store/embedded.h"
#include "model/weights/json.h"

namespace unbraid {
namespace {

CatalogueEntry parse_entry(const nlohmann::json& json) {
  CatalogueEntry entry{.name = json.at("name"),
                       .description = json.value("description", ""),
                       .licence = json.value("licence", ""),
                       .bytes = json.at("bytes"),
                       .sha256 = json.at("sha256"),
                       .urls = json.at("urls"),
                       .architecture = json.at("architecture"),
                       .config = json.at("config").dump(),
                       .signature = json.value("signature", ""),
                       .work = json.value("work", 0.0)};
  if (json.contains("sdr")) entry.sdr = json.at("sdr").get<double>();
  for (const nlohmann::json& file : json.value("other_files", nlohmann::json::array()))
    entry.other_files.push_back(
        {.bytes = file.at("bytes"), .sha256 = file.at("sha256"), .urls = file.at("urls")});
  return entry;
}

CatalogueRecipe parse_named_recipe(nlohmann::json json) {
  const std::string name = json.at("name");
  json.erase("name");
  json["unbraid_recipe"] = kRecipeFormatVersion;
  return {name, parse_recipe(json.dump())};
}

Catalogue parse_catalogue(std::string_view text) {
  return reading_json("the catalogue", [&] {
    const nlohmann::json json = parse_json(text);
    if (json.at("version") != 1 && json.at("version") != 2) throw Error("is a catalogue for a newer Unbraid");
    Catalogue catalogue;
    for (const auto& entry : json.at("models")) catalogue.entries.push_back(parse_entry(entry));
    for (const auto& recipe : json.value("recipes", nlohmann::json::array()))
      catalogue.recipes.push_back(parse_named_recipe(recipe));
    return catalogue;
  });
}

const CatalogueEntry* find_entry(const Catalogue& catalogue, std::string CatalogueEntry::* field,
                                 std::string_view value) {
  const auto found = std::ranges::find(catalogue.entries, value, field);
  return found != catalogue.entries.end() ? &*found : nullptr;
}

}  // namespace

std::vector<PublishedFile> CatalogueEntry::files() const {
  std::vector<PublishedFile> all{{.bytes = bytes, .sha256 = sha256, .urls = urls}};
  all.insert(all.end(), other_files.begin(), other_files.end());
  return all;
}

bool CatalogueEntry::is_permissive() const {
  constexpr auto kPermissive = std::to_array<std::string_view>({"MIT", "Apache", "BSD", "CC0", "ISC"});
  return std::ranges::any_of(kPermissive, [&](std::string_view start) { return licence.starts_with(start); });
}

std::string CatalogueEntry::licence_text() const {
  return concat("The licence of ", name, ": ", licence.empty() ? "none stated" : licence);
}

const CatalogueEntry* Catalogue::find(std::string_view name) const {
  return find_entry(*this, &CatalogueEntry::name, name);
}

const CatalogueEntry* Catalogue::find_by_hash(std::string_view sha256) const {
  for (const CatalogueEntry& entry : entries) {
    if (std::ranges::count(entry.files(), sha256, &PublishedFile::sha256) > 0) return &entry;
  }
  return nullptr;
}

const CatalogueEntry* Catalogue::find_by_signature(std::string_view signature) const {
  return signature.empty() ? nullptr : find_entry(*this, &CatalogueEntry::signature, signature);
}

const Recipe* Catalogue::find_recipe(std::string_view name) const {
  const auto found = std::ranges::find(recipes, name, &CatalogueRecipe::name);
  return found != recipes.end() ? &found->recipe : nullptr;
}

bool Catalogue::has_encoder(std::string_view name) const {
  const CatalogueEntry* const entry = find(name);
  return entry != nullptr && entry->is_encoder();
}

bool Catalogue::has_analyser(std::string_view name) const {
  const CatalogueEntry* const entry = find(name);
  return entry != nullptr && entry->is_analyser();
}

Catalogue load_catalogue() {
  const auto path = environment("UNBRAID_CATALOGUE");
  if (!path) return parse_catalogue(catalogue_bytes());
  const std::string text = read_file(*path, 1 << 20);
  return naming_file(*path, [&] { return parse_catalogue(text); });
}

}  // namespace unbraid
