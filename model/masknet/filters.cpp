#include "model/masknet/filters.h"

#include <Eigen/Core>

#include "model/kernels/gemm.h"

namespace unbraid::masknet {
namespace {

using StereoBin = Eigen::Array4f;  // left and right, each real and imaginary
using ForEachStem = Eigen::Array<float, kStems, 1>;
using TermWeights = std::array<ForEachStem, kTerms>;

StereoBin stereo_bin(ConstMatrixView column, Index bin) {
  if (bin < 0 || bin >= kLinearRows) return StereoBin::Zero();
  return {column[0][2 * bin], column[0][2 * bin + 1], column[1][2 * bin], column[1][2 * bin + 1]};
}

StereoBin quarter_turned(const StereoBin& bin) {
  return {-bin[1], bin[0], -bin[3], bin[2]};
}

StereoBin turned(const StereoBin& bin, Complex turn) {
  return turn.real() * bin + turn.imag() * quarter_turned(bin);
}

/// The masks are a softmax over the stems, and each further weight is their derivative along its own logits.
TermWeights term_weights(const float* logits, Index terms) {
  TermWeights weights;
  weights.fill(ForEachStem::Zero());
  const ForEachStem::ConstMapType first(logits);
  const ForEachStem shares = (first - first.maxCoeff()).exp();
  const ForEachStem masks = weights[0] = shares / shares.sum();
  for (Index term = 1; term < terms; ++term) {
    const ForEachStem::ConstMapType further(logits + term * kStems);
    weights[term] = masks * (further - (masks * further).sum());
  }
  return weights;
}

void filter_bin(ConstTensorView columns, Index bin, const TermWeights& weights, MatrixView shares) {
  const StereoBin here = stereo_bin(columns.row(1), bin);
  const StereoBin below = stereo_bin(columns.row(1), bin - 1);
  const StereoBin above = stereo_bin(columns.row(1), bin + 1);
  const StereoBin before = turned(stereo_bin(columns.row(0), bin), steady_turn(bin));
  const StereoBin after = turned(stereo_bin(columns.row(2), bin), std::conj(steady_turn(bin)));
  const StereoBin side = (here - StereoBin(here[2], here[3], here[0], here[1])) / 2;
  const std::array<StereoBin, kTerms> terms{here,
                                            side,
                                            side * StereoBin(1, 1, -1, -1),  // the side, moved to the middle
                                            quarter_turned(here),
                                            below + above,
                                            quarter_turned(below - above),
                                            before + after,
                                            quarter_turned(before - after)};
  for (Index stem = 0; stem < kStems; ++stem) {
    StereoBin sum = StereoBin::Zero();
    for (Index term = 0; term < kTerms; ++term) sum += weights[term][stem] * terms[term];
    Eigen::Array2f::Map(shares[2 * stem] + 2 * bin) = sum.head<2>();
    Eigen::Array2f::Map(shares[2 * stem + 1] + 2 * bin) = sum.tail<2>();
  }
}

/// `bins` is even.
void mask_bins(ConstMatrixView column, Index first, Index bins, const TermWeights& weights,
               MatrixView shares) {
  for (Index part = 2 * first; part < 2 * (first + bins); part += 4) {
    const Eigen::Array4f left = Eigen::Array4f::Map(column[0] + part);
    const Eigen::Array4f right = Eigen::Array4f::Map(column[1] + part);
    const Eigen::Array4f side = (left - right) / 2;
    for (Index stem = 0; stem < kStems; ++stem) {
      Eigen::Array4f::Map(shares[2 * stem] + part) = weights[0][stem] * left + weights[1][stem] * side;
      Eigen::Array4f::Map(shares[2 * stem + 1] + part) = weights[0][stem] * right - weights[1][stem] * side;
    }
  }
}

}  // namespace

Tensor share_column(ConstTensorView columns, ConstMatrixView logits, Workspace& workspace) {
  Tensor shares =
      workspace.matrix(Index{2} * kStems, 2 * kBins + kPanel);  // rows stay out of each other's cache sets
  const Index terms = logits.columns / kStems;
  for_each_row([&](Index row, Index first, Index bins) {
    if (row < kLinearRows) return filter_bin(columns, row, term_weights(logits[row], terms), shares.pixels());
    mask_bins(columns.row(1), first, bins, term_weights(logits[row], std::min<Index>(terms, 2)),
              shares.pixels());
  });
  return shares;
}

}  // namespace unbraid::masknet
