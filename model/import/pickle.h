#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid {

constexpr Index kMaxPickleBytes = 64 << 20;
constexpr Index kMaxPickleSteps = 2'000'000;
/// Of floats in a row, the rest are passed over: a training run may log millions.
constexpr Index kMaxPickleFloatRun = 64;

/// A value in a pickle. A call is only recorded: nothing that a pickle names is ever looked up or run.
struct PickleValue {
  enum class Kind { other, none, boolean, integer, real, text, global, sequence, call, persistent_id };

  Kind kind = Kind::other;
  std::int64_t integer = 0;  // also a boolean, or the bits of a real
  std::string_view text;     // a string, or a global's name
  std::string_view module;   // of a global
  /// A sequence's items; a call's function and arguments; or a persistent id's value.
  std::vector<PickleValue*> items;
  /// The keys and values, in turn, that were set on it. They make anything a dictionary. They may form
  /// cycles.
  std::vector<PickleValue*> entries;
};

/// Python's pickle format, protocols 2 to 5, as inert data. The bytes must outlive it.
class Pickle {
 public:
  explicit Pickle(std::string_view bytes);

  const PickleValue& root() const { return *root_; }

 private:
  std::deque<PickleValue> values_;
  const PickleValue* root_;
};

}  // namespace unbraid
