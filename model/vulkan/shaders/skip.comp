#version 450
#extension GL_GOOGLE_include_directive : require
#include "rows.glsl"

// Adds a layer's output to the sum of the earlier ones, and that sum to the output. Sixteen threads share a
// row, which lies at the same place in both buffers.

layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  uint first_group;
  Rows place;
  uint rows;
  uint quads;
  uint is_first;  // the sum holds nothing yet
};

layout(binding = 0) buffer Values { vec4 values[]; };
layout(binding = 1) buffer Sums { vec4 sums[]; };

void main() {
  const uint row = (first_group + gl_WorkGroupID.x) * 16 + gl_LocalInvocationIndex / 16;
  if (row >= rows) return;
  const uint start = start_of(place, row);
  for (uint at = start + gl_LocalInvocationIndex % 16; at < start + quads; at += 16) {
    const vec4 value = values[at];
    vec4 sum = value;
    if (is_first == 0) sum += sums[at];
    sums[at] = sum;
    values[at] = value + sum;
  }
}
