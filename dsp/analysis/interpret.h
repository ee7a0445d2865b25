#pragma once

#include <optional>

#include "dsp/analysis/features.h"
#include "dsp/analysis/marked_beats.h"
#include "dsp/music/analysis.h"

namespace unbraid::analysis {

/// Raise it whenever the same song would give another analysis, so that cached ones are made again.
constexpr int kAnalyserRevision = 4;

/// All of an analysis but the loudness. Beats that are `marked` are only timed, and no others are sought.
Analysis interpret(const Features& features, const std::optional<MarkedBeats>& marked = {},
                   const Workers& workers = {});

}  // namespace unbraid::analysis
