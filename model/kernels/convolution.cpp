#include "model/kernels/convolution.h"

#include <algorithm>

#include "model/kernels/rows.h"

namespace unbraid {
namespace {

/// The output pixels that are multiplied at once: enough to repay reading the weights, and few enough for
/// their windows to stay in the second-level cache.
Index block_pixels(Index depth) {
  return std::clamp<Index>(100'000 / depth / 30 * 30, 60, 120);
}

Epilogue rows_of(const Epilogue& epilogue, Index first, Index count) {
  if (epilogue.residual.data == nullptr) return epilogue;
  return {epilogue.activation, epilogue.residual.row_range(first, count)};
}

}  // namespace

void Epilogue::finish(ConstMatrixView sums, Extent first, TensorView out) const {
  const auto part = [&](auto tensor) { return tensor.row(first.y).row_range(first.x, sums.rows); };
  activate(activation, sums, residual.data != nullptr ? part(residual) : ConstMatrixView(), part(out));
}

/// A rectangle of the output, and the input that it reads.
struct Convolution::Block {
  ConstTensorView in;
  Extent origin;  // of the first window, in the input
  Extent size;    // in output pixels

  Index pixels() const { return size.y * size.x; }
};

Convolution::Convolution(const Filter& filter, const ConvolutionShape& shape, Precision precision)
    : size_(filter.size), shape_(shape), outputs_(filter.outputs), depth_(filter.depth()) {
  const ConstMatrixView weights{filter.weights.data(), outputs_, depth_, depth_};
  const Index each = outputs_ / shape.groups;
  if (shape.groups > 1 && each == 1 && filter.inputs == 1) {
    depthwise_.resize((depth_ + 1) * outputs_);
    for (Index channel = 0; channel < outputs_; ++channel) {
      for (Index tap = 0; tap < depth_; ++tap) depthwise_[tap * outputs_ + channel] = weights[channel][tap];
    }
    std::ranges::copy(filter.bias, depthwise_.end() - outputs_);
    return;
  }
  for (Index first = 0; first < outputs_; first += each) {
    const auto bias =
        filter.bias.empty() ? std::span<const float>() : std::span(filter.bias).subspan(first, each);
    groups_.emplace_back(weights.row_range(first, each), bias, precision);
  }
}

/// Visits, for each tap and each row of the block, the input pixels that the tap meets. `pixel` is the
/// block's number for the first of them.
void Convolution::for_each_tap(const Block& block,
                               FunctionRef<void(Index, Index, ConstMatrixView)> visit) const {
  const auto& [in, origin, size] = block;
  for (Index tap_x = 0; tap_x < size_.x; ++tap_x) {
    const Index left = origin.x + tap_x * shape_.dilation.x;
    const Index first = std::max<Index>(ceil_div(-left, shape_.stride.x), 0);
    const Index last = std::min(ceil_div(in.width - left, shape_.stride.x), size.x);
    for (Index row = 0; row < size.y && first < last; ++row) {
      for (Index tap_y = 0; tap_y < size_.y; ++tap_y) {
        const Index y = origin.y + row * shape_.stride.y + tap_y * shape_.dilation.y;
        if (y < 0 || y >= in.height) continue;
        visit(tap_y * size_.x + tap_x, row * size.x + first,
              {in.at(y, left + first * shape_.stride.x), last - first, in.channels,
               in.pixel_stride * shape_.stride.x});
      }
    }
  }
}

/// [pixels, depth]: the input itself where its windows are contiguous, and otherwise a copy in `scratch`.
ConstMatrixView Convolution::windows(const Block& block, MatrixView scratch) const {
  const auto& [in, origin, size] = block;
  const auto fits = [](Index first, Index outputs, Index stride, Index taps, Index dilation, Index length) {
    return first >= 0 && first + (outputs - 1) * stride + (taps - 1) * dilation < length;
  };
  const bool inside = fits(origin.y, size.y, shape_.stride.y, size_.y, shape_.dilation.y, in.height) &&
                      fits(origin.x, size.x, shape_.stride.x, size_.x, shape_.dilation.x, in.width);
  const Index step = in.pixel_stride * shape_.stride.x;
  const bool contiguous =
      size_.y == 1 && (size_.x == 1 || in.pixel_stride * shape_.dilation.x == in.channels);
  const bool evenly_spaced = size.y == 1 || in.row_stride * shape_.stride.y == size.x * step;
  if (inside && contiguous && evenly_spaced) return {in.at(origin.y, origin.x), block.pixels(), depth_, step};

  const MatrixView copy = scratch.row_range(0, block.pixels());
  if (!inside) zero_rows(copy);
  for_each_tap(block, [&](Index tap, Index pixel, ConstMatrixView pixels) {
    copy_rows(pixels, copy.row_range(pixel, pixels.rows).column_range(tap * pixels.columns, pixels.columns));
  });
  return copy;
}

void Convolution::sum_depthwise(const Block& block, MatrixView sums) const {
  copy_rows({&depthwise_[depth_ * outputs_], sums.rows, outputs_, 0}, sums);
  for_each_tap(block, [&](Index tap, Index pixel, ConstMatrixView pixels) {
    accumulate_rows(pixels, &depthwise_[tap * outputs_], sums.row_range(pixel, pixels.rows));
  });
}

void Convolution::run_rows(ConstTensorView in, Extent pad, TensorView out, const Epilogue& epilogue,
                           Workspace& workspace) const {
  const Index most = block_pixels(depth_);
  const Extent step{std::max<Index>(most / out.width, 1), ceil_div(out.width, ceil_div(out.width, most))};
  // The extra panel keeps rows out of each other's cache sets, and takes the last group's spare columns.
  const Tensor scratch = workspace.matrix(most, round_up(depth_, kPanel) + kPanel);
  const Tensor all_sums = workspace.matrix(most, round_up(outputs_, kPanel) + kPanel);
  const Index groups = std::ssize(groups_);

  for (Index y = 0; y < out.height; y += step.y) {
    for (Index x = 0; x < out.width; x += step.x) {
      Block block{in,
                  {y * shape_.stride.y - pad.y, x * shape_.stride.x - pad.x},
                  {std::min(step.y, out.height - y), std::min(step.x, out.width - x)}};
      const MatrixView sums = all_sums.row(0).row_range(0, block.pixels());
      if (groups == 0) sum_depthwise(block, sums.column_range(0, outputs_));
      for (Index group = 0; group < groups; ++group) {
        block.in = in.channel_range(group * in.channels / groups, in.channels / groups);
        PackedMatrix::Input input(groups_[group], block.pixels(), workspace);
        input.set(windows(block, scratch.row(0).column_range(0, depth_)));
        input.multiply(0, sums.column_range(group * outputs_ / groups, groups_[group].columns()));
      }
      for (Index row = 0; row < block.size.y; ++row) {
        epilogue.finish(sums.row_range(row * block.size.x, block.size.x), {y + row, x}, out);
      }
    }
  }
}

void Convolution::run(ConstTensorView in, Extent pad, TensorView out, const Epilogue& epilogue,
                      Workspace& workspace) const {
  assert(in.channels * size_.y * size_.x == depth_ * shape_.groups);
  assert(out.channels == epilogue.output_channels(outputs_));
  if (out.height == 0 || out.width == 0) return;
  constexpr Index kTaskMultiplyAdds = 1 << 21;  // about 50 microseconds
  const Index row_work = out.width * depth_ * outputs_;
  const Index rows =
      round_up(ceil_div(kTaskMultiplyAdds, row_work), std::max<Index>(block_pixels(depth_) / out.width, 1));
  workspace.for_each(ceil_div(out.height, rows), [&](Index task, Workspace& local) {
    const Index first = task * rows;
    const Index count = std::min(rows, out.height - first);
    run_rows(in, {pad.y - first * shape_.stride.y, pad.x}, out.row_range(first, count),
             rows_of(epilogue, first, count), local);
  });
  workspace.count_operations(out.height * row_work);
}

Tensor Convolution::same(ConstTensorView in, const Epilogue& epilogue, Workspace& workspace) const {
  Tensor out = workspace.tensor(in.height, in.width, epilogue.output_channels(outputs_));
  run(in, {size_.y / 2 * shape_.dilation.y, size_.x / 2 * shape_.dilation.x}, out, epilogue, workspace);
  return out;
}

}  // namespace unbraid
