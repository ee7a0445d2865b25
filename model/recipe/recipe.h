#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/function_ref.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

constexpr int kMaxStages = 16;
constexpr int kMaxMembers = 16;  // of one stage

/// One of the models that a stage averages.
struct Member {
  std::string model;  // a network, or another recipe
  /// By the stage's stems. Empty: it counts 1 for each that it has. Otherwise it gives only these.
  std::map<std::string, float> weights;

  bool operator==(const Member&) const = default;
};

/// A stem that a stage gives.
struct StemChoice {
  std::string id;
  std::string from;  // what the first member calls it; empty if that is `id`
  std::optional<Role> role;

  bool operator==(const StemChoice&) const = default;
};

/// One split, of the song or of a stem.
struct Stage {
  std::string input;  // a stem of an earlier stage; empty for the song
  std::vector<Member> members;
  std::vector<StemChoice> stems;  // empty: all of the first member's
  /// The input less the stems. A stage that needs one and names none gets one with a usual name.
  std::optional<StemChoice> remainder;

  bool operator==(const Stage&) const = default;
};

/// How to get stems from networks, as it is written down. It names its models, and holds no weights.
struct Recipe {
  std::vector<Stage> stages;
  std::string description;

  bool operator==(const Recipe&) const = default;
};

struct Split {
  std::string stem;
  std::string model;

  bool operator==(const Split&) const = default;
};

/// The recipes that a command line or a menu can ask for: an average, and then further splits. Each has a
/// name that says all of it, such as "scnet-small+htdemucs+vocals=karaoke", so none has to be saved.
struct Combination {
  std::vector<std::string> models;  // at least one
  std::vector<Split> splits;

  bool is_one_model() const { return models.size() == 1 && splits.empty(); }
  std::string name() const;
  Recipe recipe() const;

  /// The reverse of name(). Nothing unless every model in it `is_known`, which lets their names hold '+' or
  /// '='.
  static std::optional<Combination> named(std::string_view name,
                                          FunctionRef<bool(std::string_view)> is_known);

  bool operator==(const Combination&) const = default;
};

}  // namespace unbraid
