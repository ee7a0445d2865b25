#pragma once

#include <optional>

#include "app/cli/arguments.h"
#include "app/engine/export/export_options.h"
#include "dsp/mix/excerpt.h"

namespace unbraid::cli {

/// `--format` and its kin. `format` stays empty unless one is asked for.
void add_format_options(Arguments& arguments, ExportOptions& output, std::optional<AudioFormat>& format);

/// As in Demucs, a name that ends in ".mp3" asks for MP3. With no such ending, it is WAV.
AudioFormat format_implied_by(const std::string& name);

/// `--track`, `--start` and `--end`. `track` counts from 0.
void add_source_options(Arguments& arguments, std::optional<int>& track, Excerpt& excerpt);

}  // namespace unbraid::cli
