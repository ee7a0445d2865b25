#pragma once

#include <optional>
#include <string_view>

namespace unbraid {

/// `exact` is float32 throughout. `fast` runs the large matrix products in 16-bit integers with 32-bit sums.
enum class Precision { exact, fast };

constexpr Precision kDefaultPrecision = Precision::fast;

constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::exact ? "exact" : "fast";
}

constexpr std::optional<Precision> precision_named(std::string_view name) {
  for (const Precision precision : {Precision::exact, Precision::fast}) {
    if (name == name_of(precision)) return precision;
  }
  return std::nullopt;
}

}  // namespace unbraid
