#include "model/recipe/stage_plan.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/separation/separator.h"

namespace unbraid {
namespace {

/// Null unless networks give it.
const StageOutput* find_given(const StagePlan& plan, std::string_view id) {
  const auto found = std::ranges::find_if(plan.outputs, [id](const StageOutput& output) {
    return !output.is_remainder() && is_same_stem(output.id, id);
  });
  return found == plan.outputs.end() ? nullptr : &*found;
}

std::vector<std::string> given_ids(const StagePlan& plan) {
  std::vector<std::string> ids;
  for (const StageOutput& output : plan.outputs) {
    if (!output.is_remainder()) ids.push_back(output.id);
  }
  return ids;
}

std::string usual_remainder(std::span<const std::string> stems) {
  if (stems.size() > 1) return "rest";
  return role_named(stems.front()) == Role::vocals ? "instrumental" : "no_" + stems.front();
}

/// What `member` has for the first member's stem `id`. Two catch-alls are the same sound only if they leave
/// out the same stems, so the guitar of a model of six goes into the `other` of a model of four.
std::vector<Term> terms_for(const StagePlan& member, const StagePlan& first, const std::string& id) {
  const StageOutput* const same = find_given(member, id);
  if (same == nullptr) return {};
  std::vector<Term> terms = same->terms;
  if (!is_catch_all(id)) return terms;
  for (const std::string& left_out : given_ids(first)) {
    if (find_given(member, left_out) == nullptr) return {};
  }
  for (const StageOutput& extra : member.outputs) {
    if (find_given(first, extra.id) == nullptr)
      terms.insert(terms.end(), extra.terms.begin(), extra.terms.end());
  }
  return terms;
}

float weight_for(const Member& member, const std::string& id) {
  for (const auto& [stem, weight] : member.weights) {
    if (is_same_stem(stem, id)) return weight;
  }
  return member.weights.empty() ? 1 : 0;
}

std::vector<StemChoice> chosen_stems(const Stage& stage, const StagePlan& first) {
  std::vector<StemChoice> choices = stage.stems;
  if (choices.empty()) {
    for (const std::string& id : given_ids(first)) choices.push_back({.id = id});
  }
  std::vector<const StageOutput*> taken;
  for (StemChoice& choice : choices) {
    if (choice.from.empty()) choice.from = choice.id;
    const StageOutput* const given = find_given(first, choice.from);
    if (given == nullptr) {
      throw Error(concat(printable(stage.members.front().model), " has no stem called '",
                         printable(choice.from), "'; its stems are ",
                         printable(join(given_ids(first), ", "))));
    }
    if (std::ranges::count(taken, given) > 0)
      throw Error(concat("the stem ", printable(choice.from), " is taken twice"));
    taken.push_back(given);
    if (!choice.role) choice.role = given->role;
  }
  return choices;
}

void check_members(const Stage& stage, std::span<const StagePlan> members,
                   std::span<const StemChoice> choices) {
  for (std::size_t index = 0; index < members.size(); ++index) {
    const Member& member = stage.members[index];
    const auto gives = [&](const StemChoice& choice) {
      return !terms_for(members[index], members.front(), choice.from).empty();
    };
    if (std::ranges::none_of(choices, gives)) {
      throw Error(concat(printable(stage.members.front().model), " (",
                         printable(join(given_ids(members.front()), ", ")), ") and ", printable(member.model),
                         " (", printable(join(given_ids(members[index]), ", ")),
                         ") have no stem in common, so they cannot be averaged"));
    }
    for (const auto& weight : member.weights) {
      const auto is_weighed = [&](const StemChoice& choice) {
        return is_same_stem(choice.id, weight.first) && gives(choice);
      };
      if (std::ranges::none_of(choices, is_weighed)) {
        throw Error(concat(printable(member.model), " has a weight for '", printable(weight.first),
                           "', which is not a stem that it gives in that stage"));
      }
    }
  }
}

StageOutput average_of(const StemChoice& choice, const Stage& stage, std::span<const StagePlan> members) {
  StageOutput output{.id = choice.id, .role = choice.role};
  float total = 0;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const float weight = weight_for(stage.members[index], choice.id);
    const std::vector<Term> terms = terms_for(members[index], members.front(), choice.from);
    if (weight == 0 || terms.empty()) continue;
    total += weight;
    for (const Term& term : terms) {
      auto same = std::ranges::find_if(output.terms, [&](const Term& earlier) {
        return earlier.network == term.network && earlier.stem == term.stem;
      });
      if (same == output.terms.end()) same = output.terms.insert(same, {term.network, term.stem, 0});
      same->weight += weight * term.weight;
    }
  }
  if (total == 0) throw Error(concat("no model has a weight above 0 for ", printable(choice.id)));
  for (Term& term : output.terms) term.weight /= total;
  return output;
}

std::optional<StageOutput> remainder_of(const Stage& stage, const StagePlan& first, const StagePlan& plan) {
  if (stage.remainder) return StageOutput{.id = stage.remainder->id, .role = stage.remainder->role};
  if (plan.outputs.size() < given_ids(first).size())
    return StageOutput{.id = usual_remainder(given_ids(plan))};
  if (first.outputs.back().is_remainder()) return first.outputs.back();
  return std::nullopt;
}

}  // namespace

std::vector<std::string> StagePlan::networks() const {
  std::vector<std::string> names;
  for (const StageOutput& output : outputs) {
    for (const Term& term : output.terms) {
      if (std::ranges::count(names, term.network) == 0) names.push_back(term.network);
    }
  }
  return names;
}

StagePlan plan_network(const std::string& name, const NetworkInfo& info) {
  if (info.stems.empty() || std::ssize(info.stems) > kMaxNetworkStems)
    throw Error(concat(printable(name), " must have from 1 to ", kMaxNetworkStems, " stems"));
  StagePlan plan;
  for (const std::string& stem : info.stems) {
    if (find_given(plan, stem) != nullptr)
      throw Error(concat(printable(name), " has two stems with the same name, ", printable(stem)));
    plan.outputs.push_back({.id = stem, .terms = {{.network = name, .stem = stem}}});
  }
  if (!covers_the_mix(info))
    plan.outputs.push_back({.id = info.remainder.empty() ? usual_remainder(info.stems) : info.remainder});
  return plan;
}

StagePlan plan_stage(const Stage& stage, std::span<const StagePlan> members) {
  const std::vector<StemChoice> choices = chosen_stems(stage, members.front());
  check_members(stage, members, choices);
  StagePlan plan{.input = stage.input};
  for (const StemChoice& choice : choices) plan.outputs.push_back(average_of(choice, stage, members));
  if (const auto remainder = remainder_of(stage, members.front(), plan)) plan.outputs.push_back(*remainder);
  return plan;
}

}  // namespace unbraid
