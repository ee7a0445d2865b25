// Usage: bench_beat_odds CHECKPOINT MONO_FILE. Prints the odds of a beat and of a downbeat, a line for each
// column.

#include <cstdio>
#include <exception>

#include "dsp/io/decoder.h"
#include "model/beats/beat_network.h"
#include "model/import/beat_weights.h"

int main(int argc, char** argv) try {
  using namespace unbraid;
  if (argc != 3) return 2;
  const BeatOdds odds = BeatNetwork(import_beat_weights(argv[1])).listen(*decode_audio(argv[2]).audio);
  for (std::size_t column = 0; column < odds.beat.size(); ++column)
    std::printf("%.9g %.9g\n", odds.beat[column], odds.downbeat[column]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
