#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "dsp/mix/arrangement.h"
#include "dsp/signal/audio_buffer.h"

namespace unbraid::plugin {

/// The plugin's buses and parameters are fixed, so its stems are too, whatever the model calls its own.
/// There is one for each role, in the order of Role.
constexpr int kStems = 4;
constexpr std::array<std::string_view, kStems> kStemNames = {"drums", "bass", "other", "vocals"};
/// The stem that takes whatever belongs to no other, so that the four always sum to the whole.
constexpr int kOtherStem = 2;

using StemStrips = std::array<Strip, kStems>;

constexpr int kMinRate = 22050;
constexpr int kMaxRate = 192000;

/// A host's block is worked through in slices of at most this many frames.
constexpr Frame kSliceFrames = 256;

enum class Mode { live, capture };

/// Of the track that the plugin is on.
struct Format {
  int rate = 44100;  // Hz
  int channels = 2;  // 1 or 2

  bool is_supported() const { return rate >= kMinRate && rate <= kMaxRate; }
  Frame frames_in(double seconds) const { return static_cast<Frame>(seconds * rate); }
  /// The length of a fade between stems and the dry signal.
  Frame fade_frames() const { return std::max(rate / 100, 1); }

  bool operator==(const Format&) const = default;
};

/// What is heard, and if it is the dry signal, why.
enum class Hearing { stems, preview, late, stopped, uncaptured, changed, not_ready };

/// One slice as a mode delivers it. The engine mixes `stems`, and fades to `dry` by 1 - `wet`.
struct Rendered {
  AudioView dry;
  AudioView stems;  // [kStems * channels, frames]
  std::span<float> wet;
};

/// Whether a sample of the input is the one that was captured. It allows for 16-bit dither.
inline bool samples_match(float input, float captured) {
  return std::abs(input - captured) <= 2.5e-4F + 1e-5F * std::abs(input);
}

/// Adds a model's leaves to the plugin's, by role.
void add_as_plugin_stems(const StemLayout& layout, ConstAudioView from, AudioView to);

}  // namespace unbraid::plugin
