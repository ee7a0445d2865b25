#include "model/masknet/filters.h"

#include <Eigen/Core>

#include "model/kernels/gemm.h"

namespace unbraid::masknet {
namespace {

using StereoBin = Eigen::Array4f;  // left and right, each real and imaginary
using ForEachStem = Eigen::Array<float, kStems, 1>;
using Masks = Eigen::Array<float, kRows, kStems>;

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

/// A softmax over the stems of the first term's logits.
Masks masks_of(ConstMatrixView logits) {
  Masks masks;
  for (Index row = 0; row < kRows; ++row) {
    const ForEachStem::ConstMapType first(logits[row]);
    masks.row(row) = first - first.maxCoeff();
  }
  masks = masks.exp();
  masks.colwise() /= masks.rowwise().sum().eval();
  return masks;
}

/// Each stem asks for its own sum of the terms. It gets its mask's share of the bin, and of how far that
/// wish lies from the mean wish, so the stems still sum to the bin.
void filter_bin(ConstTensorView columns, Index bin, const ForEachStem& masks, const float* logits,
                MatrixView shares) {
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
  std::array<StereoBin, kStems> wishes;
  StereoBin rest = here;
  for (Index stem = 0; stem < kStems; ++stem) {
    wishes[stem] = StereoBin::Zero();
    for (Index term = 1; term < kTerms; ++term) wishes[stem] += logits[term * kStems + stem] * terms[term];
    rest -= masks[stem] * wishes[stem];
  }
  for (Index stem = 0; stem < kStems; ++stem) {
    const StereoBin share = masks[stem] * (rest + wishes[stem]);
    Eigen::Array2f::Map(shares[2 * stem] + 2 * bin) = share.head<2>();
    Eigen::Array2f::Map(shares[2 * stem + 1] + 2 * bin) = share.tail<2>();
  }
}

/// The first two terms alone, over `kFloats` floats from `part` on.
template <int kFloats>
void mask_part(ConstMatrixView column, Index part, const ForEachStem& masks, const ForEachStem& of_side,
               MatrixView shares) {
  using Floats = Eigen::Array<float, kFloats, 1>;
  const Floats left = Floats::Map(column[0] + part);
  const Floats right = Floats::Map(column[1] + part);
  const Floats side = (left - right) / 2;
  for (Index stem = 0; stem < kStems; ++stem) {
    Floats::Map(shares[2 * stem] + part) = masks[stem] * left + of_side[stem] * side;
    Floats::Map(shares[2 * stem + 1] + part) = masks[stem] * right - of_side[stem] * side;
  }
}

}  // namespace

Tensor share_column(ConstTensorView columns, ConstMatrixView logits, Workspace& workspace) {
  Tensor shares =
      workspace.matrix(Index{2} * kStems, 2 * kBins + kPanel);  // rows stay out of each other's cache sets
  const bool has_filters = logits.columns > kStems;
  const Masks all_masks = masks_of(logits);
  for_each_row([&](Index row, Index first, Index bins) {
    const ForEachStem masks = all_masks.row(row);
    if (has_filters && bins == 1) return filter_bin(columns, row, masks, logits[row], shares.pixels());
    ForEachStem of_side = ForEachStem::Zero();
    if (has_filters) {
      const ForEachStem::ConstMapType wishes(logits[row] + kStems);
      of_side = masks * (wishes - (masks * wishes).sum());
    }
    if (bins == 1) return mask_part<2>(columns.row(1), 2 * first, masks, of_side, shares.pixels());
    for (Index bin = first; bin < first + bins; bin += 2)
      mask_part<4>(columns.row(1), 2 * bin, masks, of_side, shares.pixels());
  });
  return shares;
}

}  // namespace unbraid::masknet
