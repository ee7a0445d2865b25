// Unbraid's side of scnet_speed.py. For each line that it reads, it separates one chunk and prints a JSON
// line. Usage: bench_scnet MODEL exact|fast THREADS, where MODEL is a file, or a name in the catalogue to be
// given random weights.

#include <chrono>
#include <iostream>
#include <map>
#include <utility>

#include "dsp/base/text.h"
#include "model/import/import_model.h"
#include "model/kernels/simd_targets.h"
#include "tests/bench/scnet/peak.h"
#include "tests/support/scnet_tensors.h"
#include "tests/support/signals.h"

namespace unbraid::bench {
namespace {

LoadedNetwork load_model(const std::string& name, Precision precision) {
  const Catalogue catalogue = load_catalogue();
  const CatalogueEntry* const entry = catalogue.find(name);
  if (entry == nullptr) return import_model(name, {}, catalogue, precision).model;
  return build_model(
      name, {entry->architecture, entry->config, test::random_scnet(scnet::Config::from_json(entry->config))},
      precision);
}

void serve_chunks(const LoadedNetwork& model, int threads) {
  using Clock = std::chrono::steady_clock;
  ThreadPool pool(threads);
  Workspace workspace({&pool});
  const NetworkInfo& info = model.network->info();
  const AudioBuffer mix = test::noise(kNetworkChannels, info.chunk_frames, 1, 1);
  AudioBuffer stems(static_cast<int>(info.stems.size()) * kNetworkChannels, mix.frames());

  for (std::string request; std::getline(std::cin, request);) {
    const double peak = measure_peak(model.precision, workspace.workers());
    std::map<std::string, std::pair<double, double>> stages;  // seconds, operations
    auto since = Clock::now();
    workspace.on_stage = [&](std::string_view name, double operations) {
      auto& stage = stages[std::string(name)];
      const auto now = Clock::now();
      stage.first += std::chrono::duration<double>(now - std::exchange(since, now)).count();
      stage.second += operations;
    };
    model.network->separate(mix, stems, workspace);
    std::vector<std::string> fields;
    fields.reserve(stages.size());
    for (const auto& [name, stage] : stages)
      fields.push_back(concat('"', name, "\": [", stage.first, ", ", stage.second, ']'));
    std::cout << concat(R"({"target": ")", simd_target(), R"(", "peak": )", peak, R"(, "stages": {)",
                        join(fields, ", "), "}}\n")
              << std::flush;
  }
}

}  // namespace
}  // namespace unbraid::bench

int main(int count, char** arguments) try {
  const auto precision = count == 4 ? unbraid::precision_named(arguments[2]) : std::nullopt;
  if (!precision) throw std::invalid_argument("usage: bench_scnet MODEL exact|fast THREADS");
  unbraid::bench::serve_chunks(unbraid::bench::load_model(arguments[1], *precision), std::stoi(arguments[3]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
