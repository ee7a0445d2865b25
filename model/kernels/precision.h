#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace unbraid {

/// The arithmetic of the large matrix products. Integer products are summed in 32 bits.
enum class Precision {
  exact,  // float32 throughout
  fast,   // the quickest that is close enough for the model; until that is known, int16
  int16,
  int8,
};

constexpr std::array kPrecisions{Precision::exact, Precision::fast, Precision::int16, Precision::int8};
constexpr Precision kDefaultPrecision = Precision::fast;

constexpr std::string_view name_of(Precision precision) {
  return std::array<std::string_view, 4>{"exact", "fast", "int16", "int8"}[static_cast<int>(precision)];
}

constexpr std::optional<Precision> precision_named(std::string_view name) {
  for (const Precision precision : kPrecisions) {
    if (name == name_of(precision)) return precision;
  }
  return std::nullopt;
}

}  // namespace unbraid
