#pragma once

#include "model/kernels/tensor.h"

// Arithmetic on the rows of a matrix, on the calling thread. `in` and `out` have one shape, and may be the
// same.

namespace unbraid {

void copy_rows(ConstMatrixView in, MatrixView out);
void zero_rows(MatrixView out);

/// `out` is [in.columns, in.rows], and must not overlap `in`.
void transpose_rows(ConstMatrixView in, MatrixView out);

/// A scale and a shift for each column.
struct Affine {
  const float* scale = nullptr;
  const float* shift = nullptr;
};

/// out = in * scale + shift.
void transform_rows(ConstMatrixView in, Affine affine, MatrixView out);

/// out += in * weights, with one weight for each column.
void accumulate_rows(ConstMatrixView in, const float* weights, MatrixView out);

/// PyTorch's default, which every supported network keeps.
constexpr double kNormEpsilon = 1e-5;

/// Gives each row a mean of 0 and a deviation of 1.
void standardise_rows(ConstMatrixView in, MatrixView out);

/// Divides each row by its Euclidean length, or by 1e-12 if that is more, as PyTorch's `normalize` does. Then
/// multiplies each column by its gain, if there are `gains`.
void normalise_rows(ConstMatrixView in, const float* gains, MatrixView out);

/// Rotates each row's halves as points (x, y), by angles that are given as [rows, columns / 2].
void rotate_rows(ConstMatrixView cosines, ConstMatrixView sines, MatrixView points);

struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

Moments moments_of(ConstMatrixView in);

}  // namespace unbraid
