#include "model/store/check_result.h"

#include "dsp/os/atomic_file.h"
#include "model/weights/json.h"

namespace unbraid {
namespace {

CheckResult parse_check_result(const nlohmann::json& json) {
  if (json.at("unbraid_check") != kCheckFormatVersion) throw Error("is of a newer format");
  CheckResult result{.model = json.at("model"),
                     .hash = json.at("hash"),
                     .cause = json.at("cause"),
                     .unscored = json.at("unscored"),
                     .work = json.at("work")};
  for (const Verdict verdict : {Verdict::passed, Verdict::failed}) {
    if (json.at("verdict").get<std::string>() == name_of(verdict)) result.verdict = verdict;
  }
  for (const nlohmann::json& score : json.at("scores")) {
    result.scores.push_back(
        {.stem = score.at("stem"), .separated = score.at("separated"), .untouched = score.at("untouched")});
  }
  if (json.contains("fast_agreement")) result.fast_agreement = json.at("fast_agreement").get<double>();
  if (json.contains("arithmetic"))
    result.arithmetic = precision_named(json.at("arithmetic").get<std::string>());
  return result;
}

}  // namespace

bool CheckResult::needs_exact() const {
  // A result keeps the bound that it was judged by, so that the jobs that were done under it stay complete.
  constexpr double kFormerLeastAgreement = 50;
  return arithmetic ? arithmetic == Precision::exact
                    : fast_agreement && *fast_agreement < kFormerLeastAgreement;
}

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::unscored) return "unscored";
  return verdict == Verdict::passed ? "passed" : "failed";
}

std::string describe(const CheckResult& result) {
  std::string line = result.model;
  if (result.verdict == Verdict::failed) {
    line += concat(" failed its check, so its stems may be wrong: ", result.cause);
  } else if (result.verdict == Verdict::passed) {
    line += " passed its check";
  } else {
    line += " runs, but the check's clip cannot score its stems";
  }
  if (result.needs_exact()) line += "; it runs in exact precision, since fast falls short";
  return printable(line);
}

std::optional<CheckResult> read_check_result(const std::filesystem::path& path) {
  constexpr std::int64_t kMaxBytes = 256 << 10;
  try {
    return reading_json("the result",
                        [&] { return parse_check_result(parse_json(read_file(path, kMaxBytes))); });
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_check_result(const CheckResult& result, const std::filesystem::path& path) {
  nlohmann::json json{
      {"unbraid_check", kCheckFormatVersion}, {"model", result.model}, {"hash", result.hash},
      {"verdict", name_of(result.verdict)},   {"cause", result.cause}, {"scores", nlohmann::json::array()},
      {"unscored", result.unscored},          {"work", result.work}};
  for (const CheckScore& score : result.scores) {
    json["scores"].push_back(
        {{"stem", score.stem}, {"separated", score.separated}, {"untouched", score.untouched}});
  }
  if (result.fast_agreement) json["fast_agreement"] = *result.fast_agreement;
  if (result.arithmetic) json["arithmetic"] = name_of(*result.arithmetic);
  write_file_atomically(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace unbraid
