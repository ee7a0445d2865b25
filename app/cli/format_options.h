#pragma once

#include <optional>

#include "app/cli/arguments.h"
#include "app/engine/export/export_options.h"

namespace unbraid::cli {

/// `--format` and its kin. `format` stays empty unless one is asked for.
void add_format_options(Arguments& arguments, ExportOptions& output, std::optional<AudioFormat>& format);

}  // namespace unbraid::cli
