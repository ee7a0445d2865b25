#pragma once

#include <array>
#include <functional>
#include <vector>

#include "dsp/analysis/series.h"
#include "dsp/base/thread_pool.h"
#include "dsp/music/key.h"
#include "dsp/signal/audio_source.h"

namespace unbraid::analysis {

constexpr int kListeningRate = 22'050;  // Hz
/// Frame `t` is centred on sample `t * kFrameHop`.
constexpr Index kFrameHop = 220;
constexpr double kFrameRate = static_cast<double>(kListeningRate) / kFrameHop;
/// Pitches are heard in every fifth frame.
constexpr Index kPitchStride = 5;
constexpr double kPitchRate = kFrameRate / kPitchStride;

/// What can start a sound. The first three are the low, middle and high parts of the drums.
enum Player { kick, snare, cymbals, bass, other, vocals };
constexpr int kPlayers = 6;

/// The steepest rise of the waveform within a frame, which places a hit to the millisecond.
struct Attack {
  float offset = 0;  // frames from the centre
  float rise = 0;    // 0 unless the level at least doubles
};

/// Pitch classes in thirds of a semitone from C, so that they can be gathered before the tuning is known.
constexpr int kStepsPerSemitone = 3;
using FineChroma = std::array<float, kPitchClasses * kStepsPerSemitone>;

/// The notes of the bass and the other stem at one moment.
struct PitchFrame {
  FineChroma notes{};
  float bass_pitch = 0;  // as MIDI numbers notes, with a fraction
  float bass_strength = 0;
};

/// The held partials of one part, over the whole song.
struct Intonation {
  /// Each partial is an arrow whose angle is its place within a semitone. These are their sum and their
  /// lengths.
  double in_tune = 0;
  double off_tune = 0;
  double weight = 0;
  double power = 0;  // their mean, as a share of the song's
};

/// All that the analyser keeps of a song: about 6 kB a second.
struct Features {
  double seconds = 0;
  std::array<Series, kPlayers> onsets;  // how much each player's spectrum rises in each frame
  std::vector<Attack> attacks;
  std::vector<PitchFrame> pitches;
  FineChroma sung_notes{};  // summed over the song
  Intonation band;
  Intonation singer;
};

/// Reads `parts` once, in order. It has one channel for each of kRoles. `level` is the song's RMS, above 0.
Features extract_features(AudioSource& parts, double level, const Workers& workers = {},
                          const std::function<void(double)>& on_progress = {});

}  // namespace unbraid::analysis
