#include "tests/support/audio_files.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>

#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"
#include "dsp/io/audio_writer.h"
#include "tests/support/process.h"

namespace unbraid::test {

namespace fs = std::filesystem;

AudioBuffer glide(int channels, Frame frames, int rate, unsigned seed) {
  AudioBuffer audio(channels, frames);
  for (int channel = 0; channel < channels; ++channel) {
    for (const double hertz : {110.0, 470.0, 1300.0}) {
      const double start = hertz + 17 * channel + seed % 97;
      double phase = 0;
      for (Frame frame = 0; frame < frames; ++frame) {
        phase += 2 * std::numbers::pi * start *
                 (1.5 + 0.5 * std::sin(2.0 * static_cast<double>(frame) / rate)) / rate;
        audio[channel][frame] += static_cast<float>(0.15 * std::sin(phase));
      }
    }
  }
  return audio;
}

fs::path write_audio(const fs::path& file, ConstAudioView audio, int rate, const Encoding& encoding,
                     const Tags& tags) {
  create_folders(file.parent_path());
  File opened = File::open_to_write(file);
  const auto writer = open_writer(opened, {encoding, {rate, audio.channels(), audio.frames()}, tags});
  writer->write(audio);
  writer->finish();
  return file;
}

fs::path write_bytes(const fs::path& file, const std::string& bytes) {
  create_folders(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

AudioBuffer read_audio(const fs::path& file, std::optional<int> stream) {
  return decode_audio(file, {.stream = stream}).audio->read_all();
}

AudioBuffer sum_of_files(const std::vector<fs::path>& files) {
  AudioBuffer sum = read_audio(files.at(0));
  for (const fs::path& file : std::span(files).subspan(1)) {
    const AudioBuffer audio = read_audio(file);
    if (audio.channels() != sum.channels() || audio.frames() != sum.frames()) return {};
    add(audio, sum);
  }
  return sum;
}

fs::path encode_with_ffmpeg(const fs::path& file, ConstAudioView audio, int rate,
                            const std::string& options) {
  const TemporaryFolder scratch;
  std::vector<float> samples(audio.channels() * audio.frames());
  interleave(audio, samples);
  write_bytes(scratch / "raw",
              {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)});
  std::vector<std::string> words =
      words_of(concat("ffmpeg -v error -y -f f32le -ar ", rate, " -ac ", audio.channels(), " -i"));
  words.push_back((scratch / "raw").string());
  std::ranges::copy(words_of(options), std::back_inserter(words));
  words.push_back(file.string());
  create_folders(file.parent_path());
  output_of(words);
  return file;
}

std::vector<std::string> ffprobe(const fs::path& file, const std::string& entries) {
  std::vector<std::string> lines = lines_of(
      output_of({"ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", entries, file.string()}));
  std::erase(lines, "");
  return lines;
}

Frame lag_of(ConstAudioView actual, ConstAudioView expected) {
  constexpr Frame kReach = 3000;
  const auto window = expected[0].subspan(kReach, 2048);
  Frame best_lag = 0;
  double least_error = INFINITY;
  for (Frame lag = -kReach; lag <= kReach; ++lag) {
    const auto shifted = actual[0].subspan(kReach + lag, window.size());
    const double error =
        std::transform_reduce(window.begin(), window.end(), shifted.begin(), 0.0, std::plus(),
                              [](double a, double b) { return (a - b) * (a - b); });
    if (error < least_error) best_lag = lag;
    least_error = std::min(least_error, error);
  }
  return best_lag;
}

std::vector<std::string> names_under(const fs::path& folder) {
  std::vector<std::string> names;
  if (!fs::exists(folder)) return names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(folder).generic_string());
  }
  std::ranges::sort(names);
  return names;
}

std::map<std::string, std::string> hashes_under(const fs::path& folder) {
  std::map<std::string, std::string> hashes;
  for (const std::string& name : names_under(folder))
    hashes[name] = ContentHash().add(contents_of(folder / name)).hex();
  return hashes;
}

Cover tiny_cover() {
  using namespace std::string_literals;
  return {
      "image/png",
      "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01\x08\x00\x00\x00\x00\x3a\x7e\x9b\x55\x00\x00\x00\x0a\x49\x44\x41\x54\x78\x9c\x63\x68\x00\x00\x00\x82\x00\x81\x77\xcd\x72\xb6\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s};
}

}  // namespace unbraid::test
