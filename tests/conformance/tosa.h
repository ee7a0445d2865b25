#pragma once

#include "tests/conformance/array.h"

namespace unbraid::conformance {

/// Runs a TOSA graph, given as FlatBuffers' JSON, on the product's kernels: the float ones for FP32, and
/// those of
/// `--precision fast` for INT8. A failure names the line.
Array run_tosa(std::string_view text, const Array& input, Workspace& workspace);

}  // namespace unbraid::conformance
