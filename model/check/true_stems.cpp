#include "model/check/true_stems.h"

#include <algorithm>
#include <array>

#include "dsp/base/text.h"

namespace unbraid::check {
namespace {

struct NamedParts {
  std::string_view name;  // in lower case, with nothing between its words
  Parts parts;
  bool essential = false;
};

// The clip has no ride and no backing singer, so what those leave is still known.
constexpr auto kNamedParts = std::to_array<NamedParts>({
    {"vocals", kVocals, true},
    {"vocal", kVocals, true},
    {"voice", kVocals, true},
    {"lead", kVocals, true},
    {"leadvocal", kVocals, true},
    {"leadvocals", kVocals, true},
    {"backing", 0},
    {"backvocal", 0},
    {"backingvocals", 0},
    {"dry", kDryVoice, true},
    {"noreverb", kDryVoice, true},
    {"reverb", kReverb},
    {"drums", kDrums, true},
    {"drum", kDrums, true},
    {"kick", kKick, true},
    {"snare", kSnare, true},
    {"toms", kToms},
    {"hh", kHiHat},
    {"hihat", kHiHat},
    {"cymbals", kHiHat | kCrash},
    {"crash", kCrash},
    {"ride", 0},
    {"bass", kBass, true},
    {"guitar", kGuitar},
    {"piano", kPiano},
    {"keys", kPiano},
    {"strings", kStrings},
});

constexpr auto kNamesOfTheRest = std::to_array<std::string_view>(
    {"other", "others", "instrumental", "instrument", "accompaniment", "rest"});

std::string plain_spelling(std::string_view id) {
  std::string name = lower_case(id);
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return name;
}

/// Null if the name says nothing about the clip.
const NamedParts* parts_named(std::string_view id) {
  const auto found = std::ranges::find(kNamedParts, plain_spelling(id), &NamedParts::name);
  return found != kNamedParts.end() ? &*found : nullptr;
}

bool is_the_rest(const StageOutput& output) {
  if (parts_named(output.id) != nullptr) return false;
  return output.is_remainder() || std::ranges::count(kNamesOfTheRest, plain_spelling(output.id)) > 0;
}

/// Cymbals hold the hi-hat only if that has no stem of its own, and so on.
Parts share_of(const StageOutput& output, const StagePlan& stage, Parts input) {
  const NamedParts* const named = parts_named(output.id);
  if (named == nullptr && !is_the_rest(output)) return 0;
  const Parts whole = named != nullptr ? named->parts : kEverything;
  Parts share = whole & input;
  for (const StageOutput& sibling : stage.outputs) {
    if (&sibling == &output) continue;
    const NamedParts* const other = parts_named(sibling.id);
    if (other == nullptr && named == nullptr) return 0;  // nobody knows what that one takes
    if (other != nullptr && other->parts != whole && (other->parts & ~whole) == 0) share &= ~other->parts;
  }
  return share;
}

}  // namespace

Parts input_for(const RecipePlan& plan) {
  Parts named = 0;
  bool removes_reverb = false;
  bool names_the_kit = false;
  for (const StageOutput& output : plan.stages.front().outputs) {
    const NamedParts* const known = parts_named(output.id);
    if (known == nullptr) continue;
    named |= known->parts;
    removes_reverb = removes_reverb || known->parts == kDryVoice || known->parts == kReverb;
    names_the_kit = names_the_kit || known->parts == kDrums;
  }
  if (removes_reverb && (named & ~kVocals) == 0) return kVocals;
  return named != 0 && !names_the_kit && (named & ~kDrums) == 0 ? kDrums : kEverything;
}

std::vector<TrueStem> true_stems(const RecipePlan& plan) {
  const Parts heard = input_for(plan);
  std::vector<TrueStem> stems;
  for (const StagePlan& stage : plan.stages) {
    const auto parent = std::ranges::find(stems, stage.input, &TrueStem::id);
    const Parts input = parent == stems.end() ? heard : parent->parts;
    for (const StageOutput& output : stage.outputs) {
      const NamedParts* const named = parts_named(output.id);
      const Parts share = share_of(output, stage, input);
      stems.push_back({.id = output.id,
                       .parts = share == heard ? 0 : share,  // no model could beat leaving that untouched
                       .essential = named != nullptr && named->essential});
    }
  }
  return stems;
}

std::vector<std::string> stems_to_check(const std::vector<std::string>& stems) {
  std::vector<std::string> chosen;
  Parts taken = 0;
  for (const std::string& stem : stems) {
    const NamedParts* const named = parts_named(stem);
    if (named == nullptr || named->parts == 0 || (named->parts & taken) != 0) continue;
    taken |= named->parts;
    chosen.push_back(stem);
  }
  if (chosen.empty()) chosen.push_back(stems.front());
  return chosen;
}

}  // namespace unbraid::check
