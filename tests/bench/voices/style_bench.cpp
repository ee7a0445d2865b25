// Unbraid's side of speed.py. For each line that it reads, which is a number of frames, it encodes a mel of
// that length and prints the seconds. Usage: bench_style ENCODER THREADS.

#include <chrono>
#include <iostream>
#include <numeric>

#include "model/import/import_model.h"

namespace unbraid::bench {
namespace {

void serve_mels(const VoiceEncoder& encoder, int threads) {
  ThreadPool pool(threads);
  Workspace workspace({&pool});
  for (Index frames = 0; std::cin >> frames;) {
    std::vector<float> powers(frames * style::kMelBands);
    std::iota(powers.begin(), powers.end(), 0.0F);
    std::vector<Index> columns(frames);
    std::iota(columns.begin(), columns.end(), 0);
    const Tensor mel = style::log_mel(powers, columns, 1e-4F, workspace);
    const auto start = std::chrono::steady_clock::now();
    encoder.network->encode(mel, workspace);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace unbraid::bench

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: bench_style ENCODER THREADS");
  unbraid::bench::serve_mels(unbraid::import_encoder(arguments[1]).encoder, std::stoi(arguments[2]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
