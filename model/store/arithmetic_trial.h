#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "model/kernels/precision.h"

namespace unbraid {

constexpr int kTrialFormatVersion = 1;

/// In dB. `fast` uses no arithmetic whose stems are further than this from those of `exact`.
constexpr double kLeastAgreement = 40;

/// The integer arithmetics that pay on this processor, the quickest first.
std::vector<Precision> arithmetics_to_try();

/// How close one network's stems of the check's clip are to `exact`'s, in each arithmetic that was tried.
/// That is the same on any machine, so machines that share a cache folder share their trials.
struct ArithmeticTrial {
  std::map<Precision, double> agreements;  // in dB

  /// The first of `candidates` that is close enough, or else `exact`. Nothing if one before it is untried.
  std::optional<Precision> choice(const std::vector<Precision>& candidates = arithmetics_to_try()) const;
};

/// The trial of the network with this hash. It is empty if its file is missing, damaged or of a newer format.
ArithmeticTrial stored_trial(std::string_view hash);

/// A cache that cannot be written costs only time.
void keep_trial(std::string_view hash, const ArithmeticTrial& trial);

}  // namespace unbraid
