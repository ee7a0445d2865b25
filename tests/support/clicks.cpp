#include "tests/support/clicks.h"

#include <cmath>
#include <cstring>
#include <numbers>

#include "tests/support/process.h"

namespace unbraid::test {
namespace {

constexpr double kClickSeconds = 0.04;

std::string ffmpeg_reading(const std::filesystem::path& file, const std::string& options) {
  std::vector<std::string> words = words_of("ffmpeg -v error -copyts -i FILE " + options + " -");
  words[5] = file.string();
  return output_of(words);
}

}  // namespace

AudioBuffer clicks(int rate, const std::vector<double>& times) {
  constexpr double kTurn = 2 * std::numbers::pi;
  AudioBuffer audio(2, 4 * rate);
  for (const double start : times) {
    for (Frame frame = 0; frame < std::llround(kClickSeconds * rate); ++frame) {
      const double time = static_cast<double>(frame) / rate;
      const double window = 0.5 - 0.5 * std::cos(kTurn * time / kClickSeconds);
      const double sample = 0.5 * window * std::sin(kTurn * (400 + 30'000 * time) * time);
      for (const int side : {0, 1})
        audio[side][std::llround(start * rate) + frame] = static_cast<float>(sample);
    }
  }
  return audio;
}

/// A click is symmetrical, so the middle of its energy is its own.
std::vector<double> find_clicks(ConstAudioView audio, int rate) {
  const Frame reach = std::llround(kClickSeconds * rate);
  std::vector<double> times;
  for (Frame frame = 0; frame < audio.frames(); ++frame) {
    if (std::abs(audio[0][frame]) < 0.2F) continue;
    double energy = 0;
    double moment = 0;
    for (Frame near = std::max<Frame>(frame - reach, 0); near < std::min(frame + reach, audio.frames());
         ++near) {
      const double power = audio[0][near] * audio[0][near];
      energy += power;
      moment += power * static_cast<double>(near);
    }
    times.push_back(moment / energy / rate - kClickSeconds / 2);
    frame += reach;
  }
  return times;
}

std::vector<double> find_clicks(AudioSource& audio) {
  return find_clicks(audio.read_all(), audio.shape().rate);
}

std::vector<double> clicks_in_video(const std::filesystem::path& video) {
  const std::string bytes = ffmpeg_reading(
      video, "-vn -af aresample=48000:async=1:min_hard_comp=0.003:first_pts=0,pan=mono|c0=c0 -f f32le");
  AudioBuffer audio(1, std::ssize(bytes) / 4);
  std::memcpy(audio[0].data(), bytes.data(), audio[0].size_bytes());
  return find_clicks(audio, 48000);
}

std::vector<double> flashes_in_video(const std::filesystem::path& video) {
  const std::string frames = ffmpeg_reading(
      video,
      "-map 0:v -vf signalstats,metadata=select:key=lavfi.signalstats.YAVG:value=128:function=greater "
      "-fps_mode passthrough -enc_time_base 1/1000 -f framecrc");
  std::vector<double> times;
  for (const std::string& line : lines_of(frames)) {
    if (line.starts_with("0,")) times.push_back(std::stod(line.substr(2)) / 1000);
  }
  return times;
}

}  // namespace unbraid::test
