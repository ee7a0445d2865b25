#pragma once

#include <optional>
#include <vector>

#include "dsp/analysis/features.h"
#include "dsp/music/analysis.h"

namespace unbraid::analysis {

/// Raise it whenever the same song would give another analysis, so that cached ones are made again.
constexpr int kAnalyserRevision = 1;

/// All of an analysis but the loudness.
Analysis interpret(const Features& features, const Workers& workers = {});

}  // namespace unbraid::analysis
