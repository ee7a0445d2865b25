#include "tests/support/sung_voices.h"

#include <array>
#include <cmath>
#include <numbers>
#include <random>

namespace unbraid::test {
namespace {

constexpr double kSungRate = 44100;
constexpr Frame kSyllableFrames = kTurnFrames / 12;

using Formants = std::array<double, 4>;  // Hz, for a long throat
constexpr std::array<Formants, 3> kVowels{
    {{650, 1080, 2550, 3300}, {400, 1650, 2400, 3300}, {420, 780, 2450, 3300}}};

void sing_syllable(double pitch, const Formants& vowel, double brightness, AudioView out) {
  constexpr double kCircle = 2 * std::numbers::pi;
  for (Frame frame = 0; frame < out.frames(); ++frame) {
    const double seconds = static_cast<double>(frame) / kSungRate;
    const double cycles = pitch * (seconds + 5e-4 * std::sin(kCircle * 5.5 * seconds));
    out[0][frame] = static_cast<float>(cycles - std::floor(cycles) - 0.5);
  }
  for (const double formant : vowel) {
    const double radius = std::exp(-kCircle * 50 / kSungRate);
    const double feedback = 2 * radius * std::cos(kCircle * formant * brightness / kSungRate);
    double last = 0;
    double before = 0;
    for (float& sample : out[0]) {
      const double next =
          (1 - feedback + radius * radius) * sample + feedback * last - radius * radius * before;
      before = last;
      last = next;
      sample = static_cast<float>(next);
    }
  }
  scale(out, 0.3F / peak(out));
  for (Frame frame = 0; frame < out.frames(); ++frame)
    out[0][frame] *= std::min(1.0F, static_cast<float>(std::min(frame, out.frames() - frame)) / 1500);
}

}  // namespace

AudioBuffer sung_turns(std::string_view singers, unsigned seed) {
  std::mt19937 random(seed);
  AudioBuffer audio(1, std::ssize(singers) * kTurnFrames);
  for (Frame start = 0; start < audio.frames(); start += kSyllableFrames) {
    if ((start + kSyllableFrames) % kTurnFrames == 0) continue;  // a breath
    const bool bass = singers[start / kTurnFrames] == 'b';
    const double pitch = (bass ? 100 : 290) * std::exp2(static_cast<double>(random() % 5) / 12);
    sing_syllable(pitch, kVowels[random() % kVowels.size()], bass ? 1 : 1.25,
                  audio.view().frame_range(start, kSyllableFrames));
  }
  return audio;
}

}  // namespace unbraid::test
