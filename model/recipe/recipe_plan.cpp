#include "model/recipe/recipe_plan.h"

#include <algorithm>
#include <map>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

using Stages = std::vector<StagePlan>;

constexpr int kMaxNesting = 8;

/// Runs a step that only the recipe can make fail.
template <class Step>
auto as_usage(Step step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error(error.what(), Error::Kind::usage);
  }
}

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(cause, Error::Kind::usage);
}

/// A part of a voice is sung, whatever its name, but anything can be a part of `other`. A stem that is
/// renamed to no usual name goes by the one that its network gave it.
Role role_of(const StageOutput& output, Role parent) {
  if (output.role) return *output.role;
  if (parent != Role::other) return parent;
  const Role named = role_named(output.id);
  return named != Role::other || output.is_remainder() ? named : role_named(output.terms.front().stem);
}

StemLayout layout_of(const Stages& stages) {
  std::vector<Stem> stems;
  for (const StagePlan& stage : stages) {
    const auto parent = std::ranges::find(stems, stage.input, &Stem::id);
    const Role parent_role = parent == stems.end() ? Role::other : parent->role;
    for (const StageOutput& output : stage.outputs)
      stems.push_back({.id = output.id, .role = role_of(output, parent_role), .parent = stage.input});
  }
  return StemLayout(stems);
}

/// How a model splits `stem`: its stage for a stem of that name if it has one, and otherwise its first.
/// The stages that go on from that one follow it.
Stages stages_for(const std::string& stem, const Stages& all) {
  auto first =
      std::ranges::find_if(all, [&](const StagePlan& stage) { return is_same_stem(stage.input, stem); });
  if (first == all.end()) return all;
  const StemLayout layout = layout_of(all);
  Stages part(first, all.end());
  std::erase_if(part, [&, head = layout.find(stem)](const StagePlan& stage) {
    return !stem.empty() && std::ranges::count(layout.path_to(stage.input), head) == 0;
  });
  return part;
}

/// The layout's own spelling of a stage's input.
std::string checked_input(const Recipe& recipe, std::size_t index, const Stages& earlier) {
  const std::string& input = recipe.stages[index].input;
  if (index > 0 && input.empty())
    refuse("only the first stage can split the song; a later one needs an input");
  if (input.empty()) return input;
  const StemLayout layout = layout_of(earlier);
  const auto names_input = [&](const StemChoice& choice) { return is_same_stem(choice.id, input); };
  for (std::size_t later = index; layout.find(input) == nullptr && later < recipe.stages.size(); ++later) {
    const Stage& stage = recipe.stages[later];
    if (std::ranges::any_of(stage.stems, names_input) || (stage.remainder && names_input(*stage.remainder))) {
      refuse(concat("stage ", index + 1, " splits ", printable(input), ", which only stage ", later + 1,
                    " gives; stages run in order, and cannot form a cycle"));
    }
  }
  if (index == 0) refuse(concat("the first stage must split the song, and not ", printable(input)));
  const Stem& stem = layout.at(input);
  if (layout.is_parent(stem.id)) refuse(concat(stem.id, " is split twice"));
  return stem.id;
}

/// A stem whose name is taken gets its parent's in front.
void append_stages(Stages added, Stages& stages) {
  std::map<std::string, std::string> renamed;
  for (StagePlan& stage : added) {
    if (renamed.contains(stage.input)) stage.input = renamed[stage.input];
    const StemLayout before = layout_of(stages);
    for (StageOutput& output : stage.outputs) {
      if (before.find(output.id) == nullptr) continue;
      output.role = role_of(output, before.at(stage.input).role);
      renamed[output.id] = concat(stage.input, '_', output.id);
      output.id = renamed[output.id];
    }
    stages.push_back(std::move(stage));
    if (std::ssize(stages) > kMaxStages) refuse(concat("a recipe can have at most ", kMaxStages, " stages"));
    // A network of very many stems can still lend a few of them to the recipe that names it.
    if (stages.size() > 1) as_usage([&] { layout_of(stages).validate(); });
  }
}

class Planner {
 public:
  explicit Planner(ModelLookup look_up) : look_up_(look_up) {}

  const Stages& expand(const std::string& name) {
    if (const auto known = expanded_.find(name); known != expanded_.end()) return known->second;
    const bool is_cycle = std::ranges::count(trail_, name) > 0;
    trail_.push_back(name);
    if (is_cycle) refuse(concat("recipes cannot form a cycle: ", printable(join(trail_, " uses "))));
    if (std::ssize(trail_) > kMaxNesting)
      refuse(concat("recipes can name each other at most ", kMaxNesting, " deep"));
    const std::variant<NetworkInfo, Recipe> meaning = look_up_(name);
    Stages stages;
    if (const auto* const info = std::get_if<NetworkInfo>(&meaning)) {
      networks_[name] = *info;
      stages = {as_usage([&] { return plan_network(name, *info); })};
    } else {
      stages = expand(std::get<Recipe>(meaning));
    }
    trail_.pop_back();
    return expanded_[name] = std::move(stages);
  }

  Stages expand(const Recipe& recipe) {
    if (recipe.stages.empty()) refuse("a recipe needs a stage");
    Stages stages;
    for (std::size_t index = 0; index < recipe.stages.size(); ++index) {
      Stage stage = recipe.stages[index];
      stage.input = checked_input(recipe, index, stages);
      append_stages(expand(stage), stages);
    }
    return stages;
  }

  RecipePlan finish(Stages stages) const {
    RecipePlan plan{.stages = std::move(stages)};
    plan.layout = layout_of(plan.stages);
    as_usage([&] { plan.layout.validate(); });
    for (const StagePlan& stage : plan.stages) {
      for (const std::string& name : stage.networks()) {
        if (std::ranges::count(plan.networks, name, &PlannedNetwork::name) > 0) continue;
        const NetworkInfo& info = networks_.at(name);
        plan.networks.push_back({.name = name, .info = info, .stems = used_stems(name, info, plan.stages)});
      }
    }
    if (std::ssize(plan.networks) > kMaxNetworks)
      refuse(concat("a recipe can use at most ", kMaxNetworks, " networks, not ", plan.networks.size()));
    return plan;
  }

 private:
  /// The stage itself, and then whatever its first member does with the stems that the stage keeps.
  Stages expand(const Stage& stage) {
    if (stage.members.empty() || std::ssize(stage.members) > kMaxMembers)
      refuse(concat("a stage must have from 1 to ", kMaxMembers, " models"));
    Stages members;
    for (const Member& member : stage.members)
      members.push_back(stages_for(stage.input, expand(member.model)).front());
    Stages stages = stages_for(stage.input, expand(stage.members.front().model));
    stages.front() = as_usage([&] { return plan_stage(stage, members); });
    if (!stage.stems.empty() || stage.remainder) stages.resize(1);
    return stages;
  }

  static std::vector<std::string> used_stems(const std::string& name, const NetworkInfo& info,
                                             const Stages& stages) {
    std::vector<std::string> stems = info.stems;
    std::erase_if(stems, [&](const std::string& stem) {
      const auto is_it = [&](const Term& term) { return term.network == name && term.stem == stem; };
      const auto uses_it = [&](const StageOutput& output) {
        return std::ranges::any_of(output.terms, is_it);
      };
      return std::ranges::none_of(
          stages, [&](const StagePlan& stage) { return std::ranges::any_of(stage.outputs, uses_it); });
    });
    return stems;
  }

  ModelLookup look_up_;
  std::vector<std::string> trail_;  // the names that are being expanded
  std::map<std::string, Stages> expanded_;
  std::map<std::string, NetworkInfo> networks_;
};

}  // namespace

StemPlace RecipePlan::place_of(std::string_view id) const {
  for (int stage = 0;; ++stage) {
    const std::vector<StageOutput>& outputs = stages.at(stage).outputs;
    const auto found = std::ranges::find(outputs, id, &StageOutput::id);
    if (found != outputs.end()) return {.stage = stage, .output = static_cast<int>(found - outputs.begin())};
  }
}

int RecipePlan::network_index(std::string_view name) const {
  return static_cast<int>(std::ranges::find(networks, name, &PlannedNetwork::name) - networks.begin());
}

bool RecipePlan::is_plain(int stage) const {
  const std::string network = stages[stage].networks().front();
  return std::ranges::equal(stages[stage].outputs, networks[network_index(network)].info.stems,
                            [&](const StageOutput& output, const std::string& stem) {
                              return output.terms == std::vector<Term>{{.network = network, .stem = stem}};
                            });
}

RecipePlan plan_recipe(const Recipe& recipe, ModelLookup look_up) {
  Planner planner(look_up);
  return planner.finish(planner.expand(recipe));
}

RecipePlan plan_model(const std::string& name, ModelLookup look_up) {
  Planner planner(look_up);
  return planner.finish(planner.expand(name));
}

}  // namespace unbraid
