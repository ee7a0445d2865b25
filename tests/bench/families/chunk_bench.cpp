// Unbraid's side of speed.py. For each line that it reads, it separates one chunk and prints a JSON line.
// A line with a number asks instead how the chunk would go on that many cores.
// Usage: bench_chunk PRECISION THREADS MIX.npy STEMS.f32 WEIGHTS [YAML], which leaves its stems as bare
// floats;
//        bench_chunk products THREADS [TARGET], which times the large products alone.

#include <chrono>
#include <ctime>
#include <fstream>
#include <iostream>
#include <map>
#include <utility>

#include "dsp/base/text.h"
#include "model/import/import_model.h"
#include "model/import/obtain.h"
#include "model/kernels/simd_targets.h"
#include "tests/bench/families/many_cores.h"
#include "tests/bench/families/peak.h"
#include "tests/bench/families/products.h"
#include "tests/support/networks.h"

namespace unbraid::bench {
namespace {

/// The stages as JSON, each with its seconds and its operations.
std::string time_stages(const Network& network, ConstAudioView mix, AudioView stems, Workspace& workspace) {
  using Clock = std::chrono::steady_clock;
  std::map<std::string, std::pair<double, double>> stages;
  auto since = Clock::now();
  workspace.on_stage = [&](std::string_view name, double operations) {
    auto& stage = stages[std::string(name)];
    const auto now = Clock::now();
    stage.first += std::chrono::duration<double>(now - std::exchange(since, now)).count();
    stage.second += operations;
  };
  network.separate(mix, stems, workspace);
  workspace.on_stage = {};
  std::vector<std::string> fields;
  fields.reserve(stages.size());
  for (const auto& [name, stage] : stages)
    fields.push_back(concat('"', name, "\": [", stage.first, ", ", stage.second, ']'));
  return concat('{', join(fields, ", "), '}');
}

/// The stages as JSON, each with the fields of its Schedule.
std::string schedule_stages(const Network& network, ConstAudioView mix, AudioView stems, int cores) {
  std::vector<std::string> stages;
  schedule_on(
      cores, [&](Workspace& workspace) { network.separate(mix, stems, workspace); },
      [&](std::string_view name, const Schedule& stage) {
        stages.push_back(concat(R"([")", name, R"(", )", stage.work, ", ", stage.serial, ", ", stage.elapsed,
                                ", ", stage.barriers, ']'));
      });
  return concat(R"({"schedule": [)", join(stages, ", "), "]}");
}

LoadedNetwork load_network(Precision precision, std::span<const std::string> files) {
  const ImportedFile imported = import_file(files[0], files.size() > 1 ? files[1] : "", nullptr);
  return build_model(imported.name, imported.file, {.precision = precision}, arithmetic_by_trial());
}

void serve_chunks(Precision precision, const Workers& workers, std::span<const std::string> files) {
  const LoadedNetwork loaded = load_network(precision, files.subspan(2));
  const std::shared_ptr<const Network>& network = loaded.network;
  const AudioBuffer mix = test::read_npy_audio(files[0]);
  AudioBuffer stems(static_cast<int>(network->info().stems.size()) * kNetworkChannels, mix.frames());
  Workspace workspace(workers);
  std::cout << "{}\n" << std::flush;
  for (std::string request; std::getline(std::cin, request);) {
    if (!request.empty()) {
      std::cout << schedule_stages(*network, mix, stems, std::stoi(request)) << '\n' << std::flush;
      continue;
    }
    const double peak = measure_peak(loaded.arithmetic, workers);
    const std::clock_t before = std::clock();
    const std::string stages = time_stages(*network, mix, stems, workspace);
    const double busy = static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / workers.threads();
    std::cout << concat(R"({"target": ")", name_of(loaded.arithmetic), " on ", simd_target(),
                        R"(", "peak": )", peak, R"(, "busy": )", busy, R"(, "stages": )", stages, "}\n")
              << std::flush;
  }
  std::ofstream out(files[1], std::ios::binary);
  for (int channel = 0; channel < stems.channels(); ++channel)
    out.write(reinterpret_cast<const char*>(stems[channel].data()), stems.frames() * Index{sizeof(float)});
}

void run(std::span<const std::string> arguments) {
  const bool is_products = arguments.size() >= 2 && arguments[0] == "products";
  const auto precision = arguments.size() >= 5 ? precision_named(arguments[0]) : std::nullopt;
  if (!is_products && !precision)
    throw std::invalid_argument("see the head of chunk_bench.cpp for its usage");
  ThreadPool pool(std::stoi(arguments[1]));
  if (precision) return serve_chunks(*precision, {&pool}, arguments.subspan(2));
  const std::string wanted = arguments.size() > 2 ? arguments[2] : simd_target();
  for_each_simd_target([&](const std::string& target) {
    if (target == wanted) report_products({&pool});
  });
}

}  // namespace
}  // namespace unbraid::bench

int main(int count, char** arguments) try {
  unbraid::bench::run(std::vector<std::string>(arguments + 1, arguments + count));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
