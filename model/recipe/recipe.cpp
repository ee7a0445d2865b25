#include "model/recipe/recipe.h"

#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr std::size_t kMaxCombinedName = 1024;

/// The longest start of `text` that names a model and is followed by a '+' or by nothing. Empty if none does.
std::string_view leading_model(std::string_view text, FunctionRef<bool(std::string_view)> is_known) {
  while (!text.empty() && !is_known(text)) {
    const std::size_t plus = text.rfind('+');
    text = text.substr(0, plus == std::string_view::npos ? 0 : plus);
  }
  return text;
}

}  // namespace

std::string Combination::name() const {
  std::string text = join(models, "+");
  for (const Split& split : splits) text += concat('+', split.stem, '=', split.model);
  return text;
}

Recipe Combination::recipe() const {
  Recipe recipe{.stages = {Stage{}}};
  for (const std::string& model : models) recipe.stages.front().members.push_back({.model = model});
  for (const Split& split : splits)
    recipe.stages.push_back({.input = split.stem, .members = {{.model = split.model}}});
  return recipe;
}

std::optional<Combination> Combination::named(std::string_view name,
                                              FunctionRef<bool(std::string_view)> is_known) {
  if (name.size() > kMaxCombinedName) return std::nullopt;
  Combination found;
  for (;;) {
    std::string_view model = leading_model(name, is_known);
    if (!model.empty() && found.splits.empty()) {
      found.models.emplace_back(model);
    } else {
      const std::size_t equals = name.find('=');
      if (found.models.empty() || equals == 0 || equals == std::string_view::npos) return std::nullopt;
      const std::string_view stem = name.substr(0, equals);
      name.remove_prefix(equals + 1);
      model = leading_model(name, is_known);
      if (model.empty()) return std::nullopt;
      found.splits.push_back({.stem = std::string(stem), .model = std::string(model)});
    }
    if (model.size() == name.size()) return found;
    name.remove_prefix(model.size() + 1);
  }
}

}  // namespace unbraid
