#pragma once

#include "model/kernels/packed_matrix.h"
#include "model/kernels/rows.h"

namespace unbraid {

/// One direction of an LSTM as PyTorch keeps it, with its gates in the order input, forget, candidate,
/// output.
struct LstmWeights {
  ConstMatrixView from_input;   // [4 * units, inputs]
  ConstMatrixView from_hidden;  // [4 * units, units]
  std::span<const float> bias;  // [4 * units]
};

/// One direction of an LSTM, packed so that a step is one matrix product of [input, hidden].
class Lstm {
 public:
  Lstm(const LstmWeights& weights, Precision precision);

  Index units() const { return units_; }
  /// The floats that one sequence carries from step to step.
  Index state_size() const;
  const PackedMatrix& matrix() const { return matrix_; }

 private:
  Index units_;
  PackedMatrix matrix_;
};

/// An LSTM run over many independent sequences.
struct LstmPass {
  const Lstm* lstm;
  ConstTensorView in;  // [sequences, steps, inputs]
  Affine affine;       // applied to the input as it is read
  TensorView out;      // [sequences, steps, units]
  bool reverse = false;
  MatrixView state;  // [sequences, state_size], carried between calls; with no data, it starts from zero
};

/// Runs passes over the same number of sequences side by side. A task takes one pass and a block of its
/// sequences through every step, so threads never wait for each other between steps.
void run_lstms(std::span<const LstmPass> passes, Workspace& workspace);

}  // namespace unbraid
