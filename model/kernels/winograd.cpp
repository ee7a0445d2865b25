#include "model/kernels/winograd.h"

#include <algorithm>
#include <array>

#include "model/kernels/rows.h"
#include "model/kernels/winograd_transforms.h"

namespace unbraid {
namespace {

constexpr Index kTile = 4;
constexpr Index kPoints = 6;

/// The filter's polynomial at the points 0, 1, -1, 2, -2 and infinity, with the scale that each needs.
constexpr std::array<std::array<double, 3>, kPoints> kFilterTransform{{{1.0 / 4, 0, 0},
                                                                       {-1.0 / 6, -1.0 / 6, -1.0 / 6},
                                                                       {-1.0 / 6, 1.0 / 6, -1.0 / 6},
                                                                       {1.0 / 24, 1.0 / 12, 1.0 / 6},
                                                                       {1.0 / 24, -1.0 / 12, 1.0 / 6},
                                                                       {0, 0, 1}}};

PackedMatrix filter_at(const Filter& filter, Index point_y, Index point_x) {
  std::vector<double> sums(filter.outputs * filter.inputs);
  for (Index output = 0; output < filter.outputs; ++output) {
    for (Index tap = 0; tap < 9; ++tap) {
      const double factor = kFilterTransform[point_y][tap / 3] * kFilterTransform[point_x][tap % 3];
      const float* const weights = &filter.weights[(output * 9 + tap) * filter.inputs];
      for (Index input = 0; input < filter.inputs; ++input)
        sums[output * filter.inputs + input] += factor * weights[input];
    }
  }
  const std::vector<float> weights(sums.begin(), sums.end());
  // The point (1, 1) reaches every output of a tile with a weight of 1, so it carries the bias.
  const auto bias = point_y == 1 && point_x == 1 ? std::span(filter.bias) : std::span<const float>();
  return {{weights.data(), filter.outputs, filter.inputs, filter.inputs}, bias, Precision::exact};
}

/// [positions, tiles, channels]: for each position in a tile, that pixel of every tile in `row`.
TensorView by_position(MatrixView row, Index positions, Index tiles) {
  return {row.data, positions, tiles, row.columns, row.stride, kTile * row.stride};
}

/// The part of `in` from `corner` on, as it lies or else copied into `padded` with zeros around it.
ConstTensorView patch_of(ConstTensorView in, Extent corner, TensorView padded) {
  const Extent first{std::max<Index>(corner.y, 0), std::max<Index>(corner.x, 0)};
  const Extent last{std::min(corner.y + padded.height, in.height),
                    std::min(corner.x + padded.width, in.width)};
  const ConstTensorView inside =
      in.row_range(first.y, last.y - first.y).column_range(first.x, last.x - first.x);
  if (inside.height == padded.height && inside.width == padded.width) return inside;
  std::fill_n(padded.data, padded.height * padded.row_stride, 0.0F);
  for (Index y = 0; y < inside.height; ++y) {
    copy_rows(inside.row(y), padded.row(first.y - corner.y + y).row_range(first.x - corner.x, inside.width));
  }
  return padded;
}

}  // namespace

WinogradConvolution::WinogradConvolution(const Filter& filter) : outputs_(filter.outputs) {
  assert(filter.size.y == 3 && filter.size.x == 3);
  for (Index point = 0; point < kPoints * kPoints; ++point)
    points_.push_back(filter_at(filter, point / kPoints, point % kPoints));
}

Tensor WinogradConvolution::sum_tiles(ConstTensorView in, Extent corner, Index tiles,
                                      Workspace& workspace) const {
  const Index columns = points_.front().columns();
  const Tensor spread = workspace.tensor(kPoints, kTile * tiles + 2, in.channels);
  const Tensor points = workspace.tensor(kPoints, tiles, in.channels);
  const Tensor products = workspace.tensor(kPoints, tiles, columns);
  Tensor sums = workspace.tensor(kPoints, kTile * tiles, columns);

  winograd_spread(patch_of(in, {corner.y - 1, corner.x - 1}, spread), spread);
  for (Index y = 0; y < kPoints; ++y) {
    winograd_spread(by_position(spread.row(y), kPoints, tiles), points);
    for (Index x = 0; x < kPoints; ++x) {
      PackedMatrix::Input input(points_[y * kPoints + x], tiles, workspace);
      input.set(points.row(x));
      input.multiply(0, products.row(x));
    }
    winograd_gather(products, by_position(sums.row(y), kTile, tiles));
  }
  winograd_gather(sums, sums);
  workspace.count_operations(kPoints * kPoints * tiles * in.channels * outputs_);
  return sums;
}

Tensor WinogradConvolution::same(ConstTensorView in, const Epilogue& epilogue, Workspace& workspace) const {
  return rows(in, 0, in.height, epilogue, workspace);
}

Tensor WinogradConvolution::rows(ConstTensorView in, Index first, Index count, const Epilogue& epilogue,
                                 Workspace& workspace) const {
  constexpr Index kMostTiles = 24;  // in a task: enough to repay reading the weights
  Tensor out = workspace.tensor(count, in.width, epilogue.output_channels(outputs_));
  const Index tiles = ceil_div(in.width, kTile);
  const Index across = ceil_div(tiles, kMostTiles);
  workspace.for_each(ceil_div(count, kTile) * across, [&](Index task, Workspace& local) {
    const Index first_tile = task % across * tiles / across;
    const Index last_tile = (task % across + 1) * tiles / across;
    const Extent corner{task / across * kTile, first_tile * kTile};
    const Tensor sums = sum_tiles(in, {first + corner.y, corner.x}, last_tile - first_tile, local);
    const Index width = std::min(sums.width, in.width - corner.x);
    for (Index y = 0; y < std::min(kTile, count - corner.y); ++y) {
      epilogue.finish(sums.row(y).row_range(0, width), {corner.y + y, corner.x}, out);
    }
  });
  return out;
}

}  // namespace unbraid
