#version 450
#extension GL_GOOGLE_include_directive : require
#include "rows.glsl"

// softmax(q k) v for each head, times the sigmoid of its gate. An input row holds the queries of all heads,
// their keys, their values and their gates.
//
// A group takes 64 queries of one head past 32 keys at a time, with a running softmax, so the scores never
// leave shared memory. A thread has four queries: it scores them against four keys, and sums two quads of
// their results. Threads meet only at barriers, so the size of a subgroup does not matter.

layout(local_size_x = 128) in;

layout(constant_id = 0) const bool kHalf = false;
layout(constant_id = 1) const uint kHeadQuads = 16;  // at most 16

layout(push_constant) uniform Constants {
  uint first_group;
  Rows from;
  Rows to;
  uint heads;
  float scale;  // of the scores, for a softmax in powers of 2
};

layout(binding = 0) readonly buffer Inputs { vec4 inputs[]; };
layout(binding = 0) readonly buffer HalfInputs { uvec2 half_inputs[]; };
layout(binding = 1) writeonly buffer Outputs { vec4 outputs[]; };
layout(binding = 1) writeonly buffer HalfOutputs { uvec2 half_outputs[]; };

// 32 KiB, which is all that some devices have. That is why two of the three are used twice.
shared vec4 queries[16 * 64];         // [quads, queries]
shared vec4 keys_or_values[16 * 32];  // [quads, keys], and then [keys, quads]
shared vec4 exchange[32 * 16];        // a quad from each thread, and then weights as [keys, teams]

const float kNoScore = -1e30;

// Zero past the end of the sequence, or of the head.
vec4 fetch(uint sequence, uint position, uint first_quad, uint quad) {
  if (position >= from.sequence_rows || quad >= kHeadQuads) return vec4(0);
  const uint at = start_of(from, sequence, position) + first_quad + quad;
  if (kHalf) return from_halves(half_inputs[at]);
  return inputs[at];
}

// The members of a team write to different banks.
uint weight_place(uint key, uint team) {
  return key * 16 + (team ^ key % 8);
}

void main() {
  // A team of eight shares the queries `team`, `team + 16`, `team + 32` and `team + 48`.
  const uint team = gl_LocalInvocationIndex / 8;
  const uint member = gl_LocalInvocationIndex % 8;
  const uint group = first_group + gl_WorkGroupID.x;
  const uint query_tiles = (from.sequence_rows + 63) / 64;
  const uint first_query = group % query_tiles * 64;
  const uint head = group / query_tiles % heads;
  const uint sequence = group / query_tiles / heads;

  for (uint query = member; query < 64; query += 8)
    queries[team * 64 + query] = scale * fetch(sequence, first_query + query, head * kHeadQuads, team);

  // Each of these has a component, or an element, for each of the four queries.
  vec4 highest = vec4(kNoScore);
  vec4 total = vec4(0);  // of this member's weights
  mat4 left = mat4(0);
  mat4 right = mat4(0);

  for (uint first_key = 0; first_key < from.sequence_rows; first_key += 32) {
    mat4 values;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      const uint key = member + 8 * i;
      keys_or_values[team * 32 + key] = fetch(sequence, first_key + key, (heads + head) * kHeadQuads, team);
      values[i] = fetch(sequence, first_key + team + i / 2 * 16, (2 * heads + head) * kHeadQuads, member + i % 2 * 8);
    }
    barrier();

    mat4 scores = mat4(0);  // [keys][queries]
    for (uint quad = 0; quad < kHeadQuads; ++quad) {
      const uint at = quad * 64 + team;
      const mat4 asked = transpose(mat4(queries[at], queries[at + 16], queries[at + 32], queries[at + 48]));
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        const vec4 key = keys_or_values[quad * 32 + member + 8 * i];
        [[unroll]] for (uint depth = 0; depth < 4; ++depth) scores[i] += asked[depth] * key[depth];
      }
    }
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      if (first_key + member + 8 * i >= from.sequence_rows) scores[i] = vec4(kNoScore);
    }
    exchange[member * 16 + team] = max(max(scores[0], scores[1]), max(scores[2], scores[3]));
    barrier();

    const vec4 before = highest;
    [[unroll]] for (uint i = 0; i < 8; ++i) highest = max(highest, exchange[i * 16 + team]);
    [[unroll]] for (uint i = 0; i < 4; ++i) keys_or_values[(team + i / 2 * 16) * 16 + member + i % 2 * 8] = values[i];
    barrier();

    const vec4 shrink = exp2(max(before - highest, -120.0));
    total *= shrink;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      const vec4 weight = exp2(max(scores[i] - highest, -120.0));
      exchange[weight_place(member + 8 * i, team)] = weight;
      total += weight;
      left[i] *= shrink[i];
      right[i] *= shrink[i];
    }
    barrier();

    for (uint key = 0; key < 32; ++key) {
      const vec4 weight = exchange[weight_place(key, team)];
      const vec4 left_values = keys_or_values[key * 16 + member];
      const vec4 right_values = keys_or_values[key * 16 + member + 8];
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        left[i] += weight[i] * left_values;
        if (kHeadQuads > 8) right[i] += weight[i] * right_values;
      }
    }
    barrier();
  }

  exchange[member * 16 + team] = total;
  barrier();
  total = vec4(0);
  [[unroll]] for (uint i = 0; i < 8; ++i) total += exchange[i * 16 + team];

  [[unroll]] for (uint i = 0; i < 4; ++i) {
    const uint query = first_query + team + 16 * i;
    const float gain = sigmoid(fetch(sequence, query, 3 * heads * kHeadQuads + head / 4, 0))[head % 4] / total[i];
    [[unroll]] for (uint side = 0; side < 2; ++side) {
      const uint quad = member + 8 * side;
      if (query < from.sequence_rows && quad < kHeadQuads) {
        const uint at = start_of(to, sequence, query) + head * kHeadQuads + quad;
        const vec4 result = gain * (side == 0 ? left[i] : right[i]);
        if (kHalf) half_outputs[at] = to_halves(result);
        else outputs[at] = result;
      }
    }
  }
}
