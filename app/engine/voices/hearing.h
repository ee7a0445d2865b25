#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "app/engine/voices/style_vector.h"
#include "dsp/signal/audio_source.h"
#include "dsp/signal/stem_layout.h"
#include "model/store/voice_encoder.h"

namespace unbraid::voices {

constexpr int kMaxHours = 4;
constexpr Index kColumnsPerSecond = style::kRate / style::kHop;
/// What a user is told when there is nothing to analyse.
constexpr const char* kNoVoice = "has no voice, or under a second of it";

/// Where a voice is to be found. In a source of one stem, it is taken to be alone.
struct Vocal {
  AudioSource& stems;
  int stem_count = 1;
  Leaves sung{0};  // the voice is their sum
};

/// The vocals among a model's leaves. Throws an Error of the kind `usage` if there are none.
Leaves sung_leaves(const StemLayout& layout);

struct Listener {
  VoiceEncoder encoder;
  Workers workers;
  /// On the calling thread, as the stems are read, which is most of the work.
  std::function<void(double fraction)> on_progress;
};

struct Hearing {
  std::vector<float> powers;    // [columns, mel bands]
  std::vector<Index> sounding;  // the columns in which there is a voice, rising
  float loud_power = 0;         // the mean square of a loud moment

  /// The vector of some of the columns, brought to a standard level.
  std::vector<float> encode(std::span<const Index> columns, const VoiceEncoder& encoder,
                            Workspace& workspace) const;
};

/// Reads the stems once, in order. None if there is under a second of voice.
std::optional<Hearing> hear(const Vocal& vocal, const Listener& listener);

/// Of a voice that is alone, exactly as StyleTTS 2 computes it; of any other, at a standard level and with
/// its pauses left out. None if there is under a second of it.
std::optional<StyleVector> style_of(const Vocal& vocal, const Listener& listener);

/// Throws if audio of this length is past the limit.
void check_length(double seconds);

}  // namespace unbraid::voices
