#version 450
#extension GL_GOOGLE_include_directive : require
#include "rows.glsl"

// A linear layer, with the norm before it and whatever follows it.
//
// A group makes a tile of 128 rows by 128 columns, and each of its threads 8 by 8 of those, so one read of
// shared memory feeds 16 multiply-adds. The depth passes through shared memory 16 values at a time, and the
// next 16 are fetched into registers meanwhile. Half of the threads fetch inputs, and half weights.

layout(local_size_x = 256) in;

layout(constant_id = 0) const bool kHalfInput = false;
layout(constant_id = 1) const bool kHalfOutput = false;
layout(constant_id = 2) const bool kHalfWeights = false;
layout(constant_id = 3) const bool kNormalised = false;
layout(constant_id = 4) const uint kFinish = 0;

// As `Finish` in kernels.h numbers them.
const uint kAdd = 1, kGelu = 2, kTanh = 3, kGlu = 4, kRotate = 5;

layout(push_constant) uniform Constants {
  uint first_group;
  Rows from;
  Rows to;
  uint rows;
  uint input_quads;
  uint output_quads;
  uint column_tiles;
  uint rotated_quads;
  uint head_quads;
};

layout(binding = 0) readonly buffer Inputs { vec4 inputs[]; };
layout(binding = 0) readonly buffer HalfInputs { uvec2 half_inputs[]; };
layout(binding = 1) buffer Outputs { vec4 outputs[]; };
layout(binding = 1) writeonly buffer HalfOutputs { uvec2 half_outputs[]; };
// [column tiles, depth rounded up to 16, 32 quads].
layout(binding = 2) readonly buffer Weights { vec4 weights[]; };
layout(binding = 2) readonly buffer HalfWeights { uvec2 half_weights[]; };
layout(binding = 3) readonly buffer Bias { vec4 bias[]; };
// [positions, head_quads], each the cosine and the sine of two angles.
layout(binding = 4) readonly buffer Turns { vec4 turns[]; };

shared vec4 staged_inputs[16 * 32 + 8];  // [depth, fours of rows]
shared vec4 staged_weights[16 * 32];     // [depth, quads]
shared vec4 staged_squares[128];         // [fours of rows, quads of a step]

// Every four depths start two places later, which spreads the stores of neighbouring threads over the banks.
uint input_place(uint depth, uint four) {
  return depth * 32 + depth / 4 * 2 + four;
}

// The inputs of four rows at one quad, or four quads of weights.
mat4 fetch(uint step, uvec4 row_starts, uint first_weight) {
  const uint thread = gl_LocalInvocationIndex;
  const uint quad = step * 4 + thread % 4;
  mat4 fetched = mat4(0);
  if (thread >= 128) {
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      const uint at = first_weight + step * 512 + i * 128 + (thread - 128);
      if (kHalfWeights) fetched[i] = from_halves(half_weights[at]);
      else fetched[i] = weights[at];
    }
  } else if (quad < input_quads) {
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      if (kHalfInput) fetched[i] = from_halves(half_inputs[row_starts[i] + quad]);
      else fetched[i] = inputs[row_starts[i] + quad];
    }
  }
  return fetched;
}

// With erf from Abramowitz and Stegun's 7.1.26, which is within 1.5e-7.
vec4 gelu(vec4 x) {
  const vec4 z = min(abs(x) * 0.70710678, 9.0);
  const vec4 t = 1.0 / (1.0 + 0.3275911 * z);
  const vec4 series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return max(x, 0.0) - 0.5 * abs(x) * series * exp(-z * z);
}

void finish(vec4 sum, uint row, uint row_start, uint quad) {
  if (quad >= output_quads) return;
  if (kFinish == kAdd) sum += outputs[row_start + quad];
  if (kFinish == kGelu) sum = gelu(sum);
  if (kFinish == kTanh) sum = 2.0 * sigmoid(2.0 * sum) - 1.0;
  if (kFinish == kRotate && quad < rotated_quads) {
    const vec4 turn = turns[row % to.sequence_rows * head_quads + quad % head_quads];
    sum = sum * turn.xxzz + vec4(-sum.y, sum.x, -sum.w, sum.z) * turn.yyww;
  }
  if (kHalfOutput) half_outputs[row_start + quad] = to_halves(sum);
  else outputs[row_start + quad] = sum;
}

void main() {
  const uint thread = gl_LocalInvocationIndex;
  const uint group = first_group + gl_WorkGroupID.x;
  const uint column_tile = group % column_tiles;
  const uint first_row = group / column_tiles * 128;
  const uint steps = (input_quads + 3) / 4;
  const uint first_weight = column_tile * steps * 512;

  uvec4 row_starts;
  [[unroll]] for (uint i = 0; i < 4; ++i) row_starts[i] = start_of(from, min(first_row + thread / 4 * 4 + i, rows - 1));

  // The thread has the fours of rows `down` and `down + 1`, and the quads `across` and `across + 16`.
  const uint down = thread / 16 * 2;
  const uint across = thread % 16;
  const uint first_quad = column_tile * (kFinish == kGlu ? 16 : 32) + across;
  const bool has_outputs = first_row + down * 4 < rows && first_quad < output_quads;
  vec4 left[8];
  vec4 right[8];
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    left[i] = vec4(0);
    right[i] = vec4(0);
  }
  vec4 squares = vec4(0);

  mat4 fetched = fetch(0, row_starts, first_weight);
  for (uint step = 0; step < steps; ++step) {
    if (thread >= 128) {
      [[unroll]] for (uint i = 0; i < 4; ++i) staged_weights[i * 128 + (thread - 128)] = fetched[i];
    } else {
      const mat4 by_depth = transpose(fetched);
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        staged_inputs[input_place(thread % 4 * 4 + i, thread / 4)] = by_depth[i];
        if (kNormalised) squares += by_depth[i] * by_depth[i];
      }
    }
    barrier();
    if (step + 1 < steps) fetched = fetch(step + 1, row_starts, first_weight);
    if (has_outputs) {
      for (uint depth = 0; depth < 16; ++depth) {
        const vec4 upper = staged_inputs[input_place(depth, down)];
        const vec4 lower = staged_inputs[input_place(depth, down + 1)];
        const vec4 left_weights = staged_weights[depth * 32 + across];
        const vec4 right_weights = staged_weights[depth * 32 + across + 16];
        [[unroll]] for (uint i = 0; i < 4; ++i) {
          left[i] += upper[i] * left_weights;
          right[i] += upper[i] * right_weights;
          left[i + 4] += lower[i] * left_weights;
          right[i + 4] += lower[i] * right_weights;
        }
      }
    }
    barrier();
  }

  vec4 scales[2] = {vec4(1), vec4(1)};
  if (kNormalised) {
    if (thread < 128) staged_squares[thread] = squares;
    barrier();
    [[unroll]] for (uint part = 0; part < 2; ++part) {
      const uint at = (down + part) * 4;
      scales[part] =
          inverse_lengths(staged_squares[at] + staged_squares[at + 1] + staged_squares[at + 2] + staged_squares[at + 3]);
    }
  }

  const vec4 left_bias = bias[column_tile * 32 + across];
  const vec4 right_bias = bias[column_tile * 32 + across + 16];
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    const uint row = first_row + down * 4 + i;
    if (row < rows) {
      const uint row_start = start_of(to, row);
      const vec4 left_sum = left[i] * scales[i / 4][i % 4] + left_bias;
      const vec4 right_sum = right[i] * scales[i / 4][i % 4] + right_bias;
      if (kFinish == kGlu) {
        finish(left_sum * sigmoid(right_sum), row, row_start, first_quad);
      } else {
        finish(left_sum, row, row_start, first_quad);
        finish(right_sum, row, row_start, first_quad + 16);
      }
    }
  }
}
