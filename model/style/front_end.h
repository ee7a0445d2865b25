#pragma once

#include <span>
#include <vector>

#include "dsp/signal/audio_source.h"
#include "model/kernels/workspace.h"

// What StyleTTS 2 does to a recording before its encoder sees it. Each source here is at kRate, and only its
// first channel counts.

namespace unbraid::style {

constexpr int kRate = 24000;
constexpr Index kHop = 300;
constexpr Index kMelBands = 80;

/// Without the ends that lie 30 dB under the loudest moment. Empty if all of it is silent.
SourceRange trimmed(AudioSource& source);

/// [columns, kMelBands], one column every kHop samples.
std::vector<float> mel_powers(AudioSource& source, const Workers& workers = {});

/// The encoder's input, [kMelBands, columns, 1], from the chosen columns of `powers` times `gain`.
Tensor log_mel(std::span<const float> powers, std::span<const Index> columns, float gain,
               Workspace& workspace);

}  // namespace unbraid::style
