#include "model/store/arithmetic_trial.h"

#include "dsp/base/content_hash.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/user_folders.h"
#include "model/kernels/gemm.h"
#include "model/weights/json.h"

namespace unbraid {
namespace {

/// A file states its own hash, which could be any text.
std::filesystem::path trial_path(std::string_view hash) {
  return cache_folder() / "arithmetic" / concat(ContentHash().add(hash).hex(), ".json");
}

ArithmeticTrial parse_trial(const nlohmann::json& json) {
  if (json.at("unbraid_arithmetic") != kTrialFormatVersion) return {};
  ArithmeticTrial trial;
  for (const auto& [name, agreement] : json.at("agreements").items()) {
    if (const auto precision = precision_named(name)) trial.agreements[*precision] = agreement.get<double>();
  }
  return trial;
}

}  // namespace

std::vector<Precision> arithmetics_to_try() {
  if (bytes_multiply_faster()) return {Precision::int8, Precision::int16};
  return {Precision::int16};
}

std::optional<Precision> ArithmeticTrial::choice(const std::vector<Precision>& candidates) const {
  for (const Precision candidate : candidates) {
    if (!agreements.contains(candidate)) return std::nullopt;
    if (agreements.at(candidate) >= kLeastAgreement) return candidate;
  }
  return Precision::exact;
}

ArithmeticTrial stored_trial(std::string_view hash) {
  constexpr std::int64_t kMaxBytes = 4 << 10;
  try {
    return reading_json("the trial",
                        [&] { return parse_trial(parse_json(read_file(trial_path(hash), kMaxBytes))); });
  } catch (const Error&) {
    return {};
  }
}

void keep_trial(std::string_view hash, const ArithmeticTrial& trial) {
  nlohmann::json json{{"unbraid_arithmetic", kTrialFormatVersion}, {"agreements", nlohmann::json::object()}};
  for (const auto& [precision, agreement] : trial.agreements)
    json["agreements"][std::string(name_of(precision))] = agreement;
  try {
    write_file_atomically(trial_path(hash), json.dump(2) + '\n');
  } catch (const Error&) {
    return;  // the trial is run again next time
  }
}

}  // namespace unbraid
