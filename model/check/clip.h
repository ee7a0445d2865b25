#pragma once

#include <cstdint>

#include "dsp/signal/audio_buffer.h"

namespace unbraid::check {

constexpr int kClipRate = 44100;
constexpr int kClipChannels = 2;
constexpr Frame kClipFrames = Frame{5} * kClipRate;

/// A set of the clip's parts, a bit for each, in the order in which training/check_clip.py writes them.
using Parts = std::uint32_t;

constexpr Parts kDryVoice = 1U << 0;
constexpr Parts kReverb = 1U << 1;  // of the voice
constexpr Parts kKick = 1U << 2;
constexpr Parts kSnare = 1U << 3;
constexpr Parts kToms = 1U << 4;
constexpr Parts kHiHat = 1U << 5;
constexpr Parts kCrash = 1U << 6;
constexpr Parts kBass = 1U << 7;
constexpr Parts kGuitar = 1U << 8;
constexpr Parts kPiano = 1U << 9;
constexpr Parts kStrings = 1U << 10;
constexpr int kPartCount = 11;

constexpr Parts kVocals = kDryVoice | kReverb;
constexpr Parts kDrums = kKick | kSnare | kToms | kHiHat | kCrash;
constexpr Parts kEverything = (1U << kPartCount) - 1;

/// Five seconds of a singer and a band, part by part. It is compiled in.
class Clip {
 public:
  Clip();

  AudioBuffer sum_of(Parts parts) const;

  /// The same over a noise floor, without which a RoFormer would hear only rounding errors in the top bands.
  AudioBuffer mix_of(Parts parts) const;

 private:
  AudioBuffer parts_;  // one after another
};

}  // namespace unbraid::check
