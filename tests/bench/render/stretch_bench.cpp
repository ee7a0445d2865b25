// bench_stretch FOLDER: the processor time of stretching the true stems of a song, which FOLDER holds as
// FLAC.

#include <algorithm>
#include <ctime>
#include <iostream>
#include <limits>

#include "dsp/base/text.h"
#include "dsp/io/decoder.h"
#include "dsp/render/renderer.h"

namespace unbraid {
namespace {

constexpr double kSpeed = 0.7;
constexpr int kSeconds = 10;
const std::vector<std::string> kStems{"drums", "bass", "other", "vocals"};

BufferSource read_stems(const std::filesystem::path& folder) {
  AudioBuffer stems;
  int rate = 0;
  for (int stem = 0; stem < std::ssize(kStems); ++stem) {
    const std::shared_ptr<AudioSource> audio = decode_audio(folder / (kStems[stem] + ".flac")).audio;
    const int channels = audio->shape().channels;
    rate = audio->shape().rate;
    if (stem == 0) stems.reshape(channels * static_cast<int>(kStems.size()), kSeconds * rate);
    audio->read(0, stems.view().channel_range(stem * channels, channels));
  }
  return {std::move(stems), rate};
}

struct Case {
  std::string name;
  Arrangement arrangement;
  std::vector<Leaves> outputs;
  double seconds = std::numeric_limits<double>::infinity();  // of the processor, at best
};

int run(const std::filesystem::path& folder) {
  constexpr int kRounds = 3;
  constexpr double kMostShare = 0.35;
  BufferSource stems = read_stems(folder);
  const Strips no_drums{{"drums", {.mute = true}}};
  std::vector<Case> cases{{"four stems", {.speed = kSpeed}, {{0}, {1}, {2}, {3}}},
                          {"the bass alone", {.speed = kSpeed}, {{1}}},
                          {"the mix", {.speed = kSpeed}, {{0, 1, 2, 3}}},
                          {"the mix, transposed", {.speed = kSpeed, .semitones = -2}, {{0, 1, 2, 3}}},
                          {"the mix, transposed, with no drums",
                           {.strips = no_drums, .speed = kSpeed, .semitones = -2},
                           {{0, 1, 2, 3}}}};
  for (int round = 0; round < kRounds; ++round) {
    for (Case& each : cases) {
      const std::clock_t start = std::clock();
      Renderer(stems, kStems, each.arrangement, each.outputs).read_all();
      each.seconds = std::min(each.seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
  }
  for (const Case& each : cases) {
    std::cout << each.name << ": " << fixed(each.seconds / cases.front().seconds, 2) << " of four stems, and "
              << fixed(100 * each.seconds * kSpeed / kSeconds, 1) << "% of a core to play\n";
  }
  return cases[1].seconds / cases[0].seconds <= kMostShare ? 0 : 1;
}

}  // namespace
}  // namespace unbraid

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "Usage: bench_stretch FOLDER\n";
    return 2;
  }
  try {
    return unbraid::run(words[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
