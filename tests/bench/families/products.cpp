#include "tests/bench/families/products.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "dsp/base/text.h"
#include "model/kernels/attention.h"
#include "model/kernels/linear.h"
#include "model/kernels/rows.h"
#include "model/kernels/simd_targets.h"
#include "model/store/arithmetic_trial.h"
#include "tests/bench/families/peak.h"
#include "tests/support/signals.h"

namespace unbraid::bench {
namespace {

/// Prints the median of a few rounds, each against a peak that is measured just before it.
void report_share(const std::string& name, Precision precision, Workspace& workspace,
                  FunctionRef<void()> work) {
  std::vector<std::pair<double, double>> rounds;  // share of the peak, operations a second
  for (int round = 0; round < 5; ++round) {
    const double peak = measure_peak(precision, workspace.workers());
    const auto start = std::chrono::steady_clock::now();
    workspace.on_stage = [&](std::string_view, double operations) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      rounds.emplace_back(operations / elapsed.count() / peak, operations / elapsed.count());
    };
    work();
    workspace.end_stage(name);
  }
  workspace.on_stage = {};
  std::ranges::sort(rounds);
  const auto [share, rate] = rounds[rounds.size() / 2];
  std::printf("%-6s%-36s%5.0f billion a second,%4.0f%% of peak\n", std::string(name_of(precision)).c_str(),
              name.c_str(), rate / 1e9, 100 * share);
}

/// Three layers take turns, so that their weights come from beyond the second-level cache, as a network's do.
void report_linear(Index inputs, Index outputs, Precision precision, Workspace& workspace) {
  const std::vector<float> values = test::random_values(outputs * inputs, 1);
  const std::vector<Linear> layers(3, Linear({values.data(), outputs, inputs, inputs}, {}, precision));
  report_share(concat(inputs, " inputs by ", outputs, " outputs"), precision, workspace, [&] {
    for_each_row_block(2520 * workspace.workers().threads(), workspace,
                       [&](Index, Index rows, Workspace& local) {
                         const ScratchRows in(rows, inputs, local);
                         const ScratchRows out(rows, outputs, local);
                         copy_rows({values.data(), rows, inputs, inputs}, in);
                         for (const Linear& layer : layers) layer.apply(in, Activation::none, out, local);
                       });
  });
}

void report_attention(Index sequences, Index length, Precision precision, Workspace& workspace) {
  constexpr Index kHeads = 8;
  constexpr Index kChannels = kHeads * 64;
  const std::vector<float> values = test::random_values(length * 3 * kChannels, 1);
  // Every sequence is the same one, since a network's are still in the cache from their projection.
  const ConstTensorView all{values.data(), sequences, length, 3 * kChannels, 0, 3 * kChannels};
  const auto part = [&](Index number) { return all.channel_range(number * kChannels, kChannels); };
  const Tensor out = workspace.tensor(sequences, length, kChannels);
  report_share(concat("attention over ", length, " tokens"), precision, workspace,
               [&] { attend({part(0), part(1), part(2), kHeads, precision}, out, workspace); });
}

}  // namespace

void report_products(const Workers& workers) {
  Workspace workspace(workers);
  std::printf("%s, %d threads\n", simd_target().c_str(), workers.threads());
  std::vector<Precision> precisions = arithmetics_to_try();
  precisions.insert(precisions.begin(), Precision::exact);
  for (const Precision precision : precisions) {
    report_linear(384, 1536, precision, workspace);
    report_linear(1536, 384, precision, workspace);
    report_linear(256, 1024, precision, workspace);
    report_attention(Index{4} * workers.threads(), 801, precision, workspace);
    report_attention(Index{200} * workers.threads(), 60, precision, workspace);
  }
}

}  // namespace unbraid::bench
