#pragma once

#include "tests/conformance/array.h"

namespace unbraid::conformance {

using Bindings = std::map<std::string, Array>;

/// Every tensor of a safetensors file, integers included.
Bindings read_bindings(std::string_view bytes);

/// Runs the text of a Relay function, whose free variables are `bindings`. A failure names the line.
Array run_relay(std::string_view text, const Bindings& bindings, Workspace& workspace);

}  // namespace unbraid::conformance
