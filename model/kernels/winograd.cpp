#include "model/kernels/winograd.h"

#include <algorithm>
#include <array>

#include "model/kernels/rows.h"
#include "model/kernels/winograd_transforms.h"

namespace unbraid {
namespace {

constexpr Index kTile = 4;
constexpr Index kPoints = 6;
/// Inputs times outputs, from which batches were measured to be quicker. The weights then take 5 MB.
constexpr Index kLargeWeights = 192 * 192;

/// The filter's polynomial at a point, over the product of that point's distances from the other finite ones.
constexpr std::array<double, 3> taps_at(double point, double other) {
  const double distances = 2 * point * point * (point * point - other * other);
  return {1 / distances, point / distances, point * point / distances};
}

constexpr double kNear = kNearPoint;
constexpr double kFar = kFarPoint;
constexpr std::array<std::array<double, 3>, kPoints> kFilterTransform{
    {{1 / (kNear * kNear * kFar * kFar), 0, 0},
     taps_at(kNear, kFar),
     taps_at(-kNear, kFar),
     taps_at(kFar, kNear),
     taps_at(-kFar, kNear),
     {0, 0, 1}}};

/// What the points hold when every output of a tile is 1. They carry the bias in these shares.
constexpr std::array<double, kPoints> kPointsOfOne{
    1 - 1 / (kFar * kFar), 0, 0, (1 / kFar + 1) / (2 * kFar), (1 / kFar - 1) / (2 * kFar), 1 - kFar* kFar};

/// `weights` is room for [outputs, inputs].
PackedMatrix filter_at(const Filter& filter, Index point_y, Index point_x, Precision precision,
                       std::vector<float>& weights) {
  std::vector<double> sums(filter.inputs);
  for (Index output = 0; output < filter.outputs; ++output) {
    std::ranges::fill(sums, 0.0);
    for (Index tap = 0; tap < 9; ++tap) {
      const double factor = kFilterTransform[point_y][tap / 3] * kFilterTransform[point_x][tap % 3];
      if (factor == 0) continue;
      const float* const taps = &filter.weights[(output * 9 + tap) * filter.inputs];
      for (Index input = 0; input < filter.inputs; ++input) sums[input] += factor * taps[input];
    }
    std::ranges::copy(sums, &weights[output * filter.inputs]);
  }
  std::vector<float> bias = filter.bias;
  for (float& value : bias) value *= static_cast<float>(kPointsOfOne[point_y] * kPointsOfOne[point_x]);
  return {{weights.data(), filter.outputs, filter.inputs, filter.inputs}, bias, precision};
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

/// Fills `points`, which is [36, tiles, channels], for tiles side by side from `corner` on.
void spread_tiles(ConstTensorView in, Extent corner, TensorView points, Workspace& workspace) {
  const Index tiles = points.width;
  const Tensor spread = workspace.tensor(kPoints, kTile * tiles + 2, in.channels);
  winograd_spread(patch_of(in, {corner.y - 1, corner.x - 1}, spread), spread);
  for (Index y = 0; y < kPoints; ++y)
    winograd_spread(by_position(spread.row(y), kPoints, tiles), points.row_range(y * kPoints, kPoints));
}

/// From [36, tiles, channels] to the pixels of those tiles, in the first 4 rows.
Tensor gather_tiles(ConstTensorView products, Workspace& workspace) {
  const Index tiles = products.width;
  Tensor sums = workspace.tensor(kPoints, kTile * tiles, products.channels);
  for (Index y = 0; y < kPoints; ++y)
    winograd_gather(products.row_range(y * kPoints, kPoints), by_position(sums.row(y), kTile, tiles));
  winograd_gather(sums, sums);
  return sums;
}

}  // namespace

/// The tiles of the output in reading order, with each row of them cut into runs of nearly equal length.
struct WinogradConvolution::Job {
  ConstTensorView in;
  Index first_row;  // of the input, for the first of the output
  TensorView out;
  Epilogue epilogue;
  Index row_tiles;
  Index row_runs;

  Index runs() const { return ceil_div(out.height, kTile) * row_runs; }
  Index first_tile(Index run) const { return run * row_tiles / row_runs; }
  Index tiles_in(Index run) const { return first_tile(run + 1) - first_tile(run); }
  Extent corner(Index run) const { return {run / row_runs * kTile, first_tile(run % row_runs) * kTile}; }
  Extent input_corner(Index run) const { return {first_row + corner(run).y, corner(run).x}; }

  void finish(Index run, ConstTensorView sums) const {
    const auto [top, left] = corner(run);
    const Index width = std::min(sums.width, out.width - left);
    for (Index y = 0; y < std::min(kTile, out.height - top); ++y)
      epilogue.finish(sums.row(y).row_range(0, width), {top + y, left}, out);
  }
};

WinogradConvolution::WinogradConvolution(const Filter& filter, Precision precision)
    : outputs_(filter.outputs) {
  assert(filter.size.y == 3 && filter.size.x == 3);
  std::vector<float> weights(filter.outputs * filter.inputs);
  if (precision == Precision::int8) precision = Precision::int16;
  for (Index point = 0; point < kPoints * kPoints; ++point)
    points_.push_back(filter_at(filter, point / kPoints, point % kPoints, precision, weights));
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

void WinogradConvolution::run_batch(const Job& job, Index first_run, Index runs, Workspace& workspace) const {
  const Index first_tile = job.first_tile(first_run);
  const Index tiles = job.first_tile(first_run + runs) - first_tile;
  // An odd number of rows keeps the points out of each other's cache sets.
  const Tensor points = workspace.tensor(kPoints * kPoints, tiles | 1, job.in.channels);
  const Tensor products = workspace.tensor(kPoints * kPoints, tiles | 1, points_.front().columns());
  const auto of_run = [&](const Tensor& tensor, Index run) {
    return tensor.column_range(job.first_tile(run) - first_tile, job.tiles_in(run));
  };

  workspace.for_each(runs, [&](Index task, Workspace& local) {
    spread_tiles(job.in, job.input_corner(first_run + task), of_run(points, first_run + task), local);
  });
  workspace.for_each(kPoints * kPoints, [&](Index point, Workspace& local) {
    PackedMatrix::Input input(points_[point], tiles, local);
    input.set(points.row(point).row_range(0, tiles));
    input.multiply(0, products.row(point).row_range(0, tiles));
  });
  workspace.for_each(runs, [&](Index task, Workspace& local) {
    job.finish(first_run + task, gather_tiles(of_run(products, first_run + task), local));
  });
  workspace.count_operations(kPoints * kPoints * tiles * job.in.channels * outputs_);
}

Tensor WinogradConvolution::same(ConstTensorView in, const Epilogue& epilogue, Workspace& workspace) const {
  return rows(in, 0, in.height, epilogue, workspace);
}

Tensor WinogradConvolution::rows(ConstTensorView in, Index first, Index count, const Epilogue& epilogue,
                                 Workspace& workspace) const {
  Tensor out = workspace.tensor(count, in.width, epilogue.output_channels(outputs_));
  const Index row_tiles = ceil_div(in.width, kTile);
  const auto job_with_runs_of = [&](Index tiles) {
    return Job{in, first, out, epilogue, row_tiles, ceil_div(row_tiles, tiles)};
  };

  // Small weights stay near, so a thread takes a short run from start to end. Large ones must be read from
  // afar, so all threads share a batch of many tiles, and each point's weights are read once for it.
  if (in.channels * outputs_ < kLargeWeights) {
    const Job job = job_with_runs_of(24);
    workspace.for_each(job.runs(), [&](Index run, Workspace& local) {
      job.finish(run, sum_tiles(in, job.input_corner(run), job.tiles_in(run), local));
    });
    return out;
  }
  constexpr Index kBatchRuns = 32;
  const Job job = job_with_runs_of(8);
  const Index batches = ceil_div(job.runs(), kBatchRuns);
  for (Index batch = 0; batch < batches; ++batch) {
    const Index first_run = batch * job.runs() / batches;
    run_batch(job, first_run, (batch + 1) * job.runs() / batches - first_run, workspace);
  }
  return out;
}

}  // namespace unbraid
