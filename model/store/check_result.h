#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernels/precision.h"

namespace unbraid {

constexpr int kCheckFormatVersion = 1;

enum class Verdict {
  passed,
  failed,
  unscored,  // it ran, but the clip has none of its stems
};

std::string_view name_of(Verdict verdict);

/// Scale-invariant SDRs against the true stem, in dB.
struct CheckScore {
  std::string stem;
  double separated = 0;
  double untouched = 0;  // of what the model heard

  double gain() const { return separated - untouched; }
};

/// How a model did on the clip whose true stems are known.
struct CheckResult {
  std::string model;
  std::string hash;  // of what was checked; the result holds for nothing else
  Verdict verdict = Verdict::unscored;
  std::string cause;  // of a failure
  std::vector<CheckScore> scores;
  std::vector<std::string> unscored;     // stems
  std::optional<double> fast_agreement;  // with `exact`, in dB; a network has one
  std::optional<Precision> arithmetic;   // that `fast` stood for; an older result has none
  /// What a network took for each second of a chunk, in the unit of CatalogueEntry::work; 0 if it is not
  /// known.
  double work = 0;

  bool needs_exact() const;
};

/// One line, which starts with the model's name.
std::string describe(const CheckResult& result);

/// Nothing if the file is missing, damaged or of a newer format, since a check can be run again.
std::optional<CheckResult> read_check_result(const std::filesystem::path& path);
void write_check_result(const CheckResult& result, const std::filesystem::path& path);

}  // namespace unbraid
