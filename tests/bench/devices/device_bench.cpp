// Unbraid's side of tests/bench/families/devices.py. It separates one chunk RUNS times, prints what it ran on
// and then the seconds of each run, and leaves the stems as bare floats.
// Usage: bench_device cpu|best|NUMBER exact|fast THREADS RUNS MIX.npy STEMS.f32 WEIGHTS YAML

#include <chrono>
#include <fstream>
#include <iostream>

#include "model/import/import_model.h"
#include "model/import/obtain.h"
#include "model/placement/placement.h"
#include "model/vulkan/device_roformer.h"
#include "tests/support/networks.h"

namespace unbraid::bench {
namespace {

/// A device's network is built with no fallback, so that a failure cannot pass for its time.
std::shared_ptr<const Network> build_on(const std::string& device, const ModelFile& file,
                                        const NetworkOptions& options) {
  if (device == "cpu") return build_model("bench", file, options, arithmetic_by_trial()).network;
  const std::optional<int> number = device == "best" ? std::nullopt : std::optional(std::stoi(device));
  return vulkan::build_network(find_device(number), file, options);
}

void time_device(std::span<const std::string> arguments) {
  using Clock = std::chrono::steady_clock;
  const std::optional<Precision> precision =
      arguments.size() == 8 ? precision_named(arguments[1]) : std::nullopt;
  if (!precision) throw std::invalid_argument("see the head of device_bench.cpp for its usage");
  const auto network = build_on(arguments[0], import_file(arguments[6], arguments[7], nullptr).file,
                                {.precision = *precision});
  std::cout << (network->device().empty() ? "the processor" : network->device()) << '\n';

  ThreadPool pool(std::stoi(arguments[2]));
  Workspace workspace({&pool});
  const AudioBuffer mix = test::read_npy_audio(arguments[4]);
  AudioBuffer stems(static_cast<int>(network->info().stems.size()) * kNetworkChannels, mix.frames());
  for (int run = 0; run < std::stoi(arguments[3]); ++run) {
    const Clock::time_point start = Clock::now();
    network->separate(mix, stems, workspace);
    std::cout << std::chrono::duration<double>(Clock::now() - start).count() << '\n';
  }
  std::ofstream out(arguments[5], std::ios::binary);
  for (int channel = 0; channel < stems.channels(); ++channel)
    out.write(reinterpret_cast<const char*>(stems[channel].data()), stems.frames() * Index{sizeof(float)});
}

}  // namespace
}  // namespace unbraid::bench

int main(int count, char** arguments) try {
  unbraid::bench::time_device(std::vector<std::string>(arguments + 1, arguments + count));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
