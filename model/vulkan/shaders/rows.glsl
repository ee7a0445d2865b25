// What all kernels share. They move values in quads, which are four neighbours of a row.

#extension GL_EXT_control_flow_attributes : require

// Where the rows of some sequences lie in a buffer, in quads.
struct Rows {
  uint first;
  uint sequence_rows;
  uint sequence_stride;
  uint row_stride;
};

uint start_of(Rows rows, uint sequence, uint position) {
  return rows.first + sequence * rows.sequence_stride + position * rows.row_stride;
}

// `row` counts through all of the sequences.
uint start_of(Rows rows, uint row) {
  return start_of(rows, row / rows.sequence_rows, row % rows.sequence_rows);
}

vec4 from_halves(uvec2 halves) {
  return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

// A device may round either way as it packs, so the value is rounded to the nearest half first.
uvec2 to_halves(vec4 quad) {
  const uvec4 bits = floatBitsToUint(clamp(quad, -65504.0, 65504.0));
  const vec4 rounded = uintBitsToFloat((bits + 0x1000u) & ~0x1FFFu);
  return uvec2(packHalf2x16(rounded.xy), packHalf2x16(rounded.zw));
}

// One over the Euclidean length of a row, or over 1e-12 if that is more.
vec4 inverse_lengths(vec4 squares) {
  return inversesqrt(max(squares, 1e-24));
}

// Vulkan does not promise infinities, so the exponential is kept finite.
vec4 sigmoid(vec4 x) {
  return 1.0 / (1.0 + exp(-clamp(x, -40.0, 40.0)));
}
