#include "app/plugin/core/command_line.h"

#include <nlohmann/json.hpp>

#include "dsp/base/text.h"
#include "dsp/os/child_process.h"

namespace unbraid::plugin {
namespace {

/// Follows its JSON lines, and throws the reason that they give if it fails.
void run_unbraid(std::vector<std::string> arguments, const Job::Progress& progress,
                 const std::stop_token& stop) {
  std::string reason;
  std::string last_words = "unbraid stopped without saying why";
  const auto on_line = [&](std::string_view line) {
    const auto json = nlohmann::json::parse(line, nullptr, false);
    if (!json.is_object()) {
      last_words = line;
    } else if (const std::string event = json.value("event", ""); event == "error" || event == "failed") {
      reason = json.value("message", "");
    } else if (event == "download") {
      progress(json.value("bytes", 0.0) / std::max(json.value("total", 0.0), 1.0));
    }
  };
  arguments.emplace_back("--json");
  if (!run_child(installed_program("unbraid"), arguments, on_line, stop)) {
    throw Error(reason.empty() ? last_words : reason);
  }
}

}  // namespace

std::filesystem::path installed_program(std::string_view name) {
  if (const auto program = find_program(name)) return *program;
  throw Error(concat("This needs the ", name, " program. Install it, or put its folder on the PATH."));
}

void fetch_model(const std::string& name, const Job::Progress& progress, const std::stop_token& stop) {
  run_unbraid({"models", "get", name}, progress, stop);
}

DecodedFile::DecodedFile(const std::filesystem::path& file, const std::stop_token& stop)
    : wav_(folder_.path() / "decoded.wav") {
  run_unbraid({"decode", absolute(file).string(), wav_.string()}, [](double) {}, stop);
}

}  // namespace unbraid::plugin
