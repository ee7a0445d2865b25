#version 450
#extension GL_GOOGLE_include_directive : require
#include "rows.glsl"

// Divides each row by its length and multiplies it by the gains, in place. Sixteen threads share a row.

layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  uint first_group;
  Rows place;
  uint rows;
  uint quads;
};

layout(binding = 0) buffer Values { vec4 values[]; };
layout(binding = 1) readonly buffer Gains { vec4 gains[]; };

shared float staged_squares[256];

void main() {
  const uint team = gl_LocalInvocationIndex / 16;
  const uint member = gl_LocalInvocationIndex % 16;
  const uint row = (first_group + gl_WorkGroupID.x) * 16 + team;
  const uint start = start_of(place, row);
  const uint end = row < rows ? quads : 0;

  float squares = 0;
  for (uint quad = member; quad < end; quad += 16) squares += dot(values[start + quad], values[start + quad]);
  staged_squares[gl_LocalInvocationIndex] = squares;
  barrier();
  squares = 0;
  [[unroll]] for (uint i = 0; i < 16; ++i) squares += staged_squares[team * 16 + i];
  const vec4 scale = inverse_lengths(vec4(squares));
  for (uint quad = member; quad < end; quad += 16) values[start + quad] *= scale * gains[quad];
}
