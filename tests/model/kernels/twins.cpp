#include "tests/model/kernels/twins.h"

#include <Eigen/Core>
#include <cmath>

namespace unbraid::twin {
namespace {

using Vector = Eigen::ArrayXd;

Vector vector_at(const float* values, Index count) {
  return Eigen::Map<const Eigen::ArrayXf>(values, count).cast<double>();
}

Vector times(ConstMatrixView weights, const Vector& in) {
  return Vector::NullaryExpr(
      weights.rows, [&](Index row) { return (vector_at(weights[row], weights.columns) * in).sum(); });
}

void append(std::vector<float>& values, const Vector& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// `source(y, x, tap_y, tap_x)` is the input pixel that a tap of an output pixel meets.
template <class Source>
std::vector<float> sum_taps(ConstTensorView in, const Filter& filter, Index groups, Extent out,
                            Source source) {
  std::vector<float> result;
  const Index each = filter.outputs / groups;
  for (Index pixel = 0; pixel < out.y * out.x; ++pixel) {
    Vector sums = vector_at(filter.bias.data(), filter.outputs);
    for (Index tap = 0; tap < filter.size.y * filter.size.x; ++tap) {
      const Extent from = source(pixel / out.x, pixel % out.x, tap / filter.size.x, tap % filter.size.x);
      if (from.y < 0 || from.y >= in.height || from.x < 0 || from.x >= in.width) continue;
      const ConstMatrixView weights{&filter.weights[tap * filter.inputs], filter.outputs, filter.inputs,
                                    filter.depth()};
      for (Index group = 0; group < groups; ++group) {
        sums.segment(group * each, each) +=
            times(weights.row_range(group * each, each),
                  vector_at(in.at(from.y, from.x) + group * filter.inputs, filter.inputs));
      }
    }
    append(result, sums);
  }
  return result;
}

}  // namespace

std::vector<float> multiply(ConstMatrixView left, ConstMatrixView weights, std::span<const float> bias) {
  std::vector<float> result;
  for (Index row = 0; row < left.rows; ++row) {
    append(result, times(weights, vector_at(left[row], left.columns)) + vector_at(bias.data(), weights.rows));
  }
  return result;
}

double activate(Activation activation, double value, double gate) {
  switch (activation) {
    case Activation::relu:
      return std::max(value, 0.0);
    case Activation::leaky_relu:
      return value > 0 ? value : value / 5;
    case Activation::silu:
      return value / (1 + std::exp(-value));
    case Activation::gelu:
      return value * std::erfc(-value / std::sqrt(2.0)) / 2;
    case Activation::tanh:
      return std::tanh(value);
    case Activation::glu:
      return value / (1 + std::exp(-gate));
    case Activation::none:
      break;
  }
  return value;
}

std::vector<float> convolve(ConstTensorView in, const Filter& filter, const ConvolutionShape& shape,
                            Extent pad, Extent out) {
  return sum_taps(in, filter, shape.groups, out, [&](Index y, Index x, Index tap_y, Index tap_x) {
    return Extent{y * shape.stride.y - pad.y + tap_y * shape.dilation.y,
                  x * shape.stride.x - pad.x + tap_x * shape.dilation.x};
  });
}

std::vector<float> convolve_transposed(ConstTensorView in, const Filter& filter, Extent stride, Extent crop,
                                       Extent out) {
  const auto exactly = [](Index position, Index step) { return position % step == 0 ? position / step : -1; };
  return sum_taps(in, filter, 1, out, [&](Index y, Index x, Index tap_y, Index tap_x) {
    return Extent{exactly(y + crop.y - tap_y, stride.y), exactly(x + crop.x - tap_x, stride.x)};
  });
}

std::vector<float> lstm(ConstTensorView in, const LstmWeights& weights, bool reverse) {
  const Index units = weights.from_hidden.columns;
  std::vector<float> result(in.height * in.width * units);
  for (Index sequence = 0; sequence < in.height; ++sequence) {
    Vector hidden = Vector::Zero(units);
    Vector cell = Vector::Zero(units);
    for (Index done = 0; done < in.width; ++done) {
      const Index step = reverse ? in.width - 1 - done : done;
      const Vector gates = times(weights.from_input, vector_at(in.at(sequence, step), in.channels)) +
                           times(weights.from_hidden, hidden) + vector_at(weights.bias.data(), 4 * units);
      const Vector open = 1 / (1 + (-gates).exp());
      cell = open.segment(units, units) * cell + open.head(units) * gates.segment(2 * units, units).tanh();
      hidden = open.tail(units) * cell.tanh();
      std::copy(hidden.begin(), hidden.end(), &result[(sequence * in.width + step) * units]);
    }
  }
  return result;
}

std::vector<float> attend(const AttentionInput& in) {
  std::vector<float> result;
  const Index width = in.queries.channels / in.heads;
  for (Index sequence = 0; sequence < in.queries.height; ++sequence) {
    for (Index query = 0; query < in.queries.width; ++query) {
      for (Index first = 0; first < in.queries.channels; first += width) {
        const Vector scores = times(in.keys.row(sequence).column_range(first, width),
                                    vector_at(in.queries.at(sequence, query) + first, width));
        const Vector weights = ((scores - scores.maxCoeff()) / std::sqrt(width)).exp();
        Vector sum = Vector::Zero(width);
        for (Index key = 0; key < in.keys.width; ++key)
          sum += weights[key] * vector_at(in.values.at(sequence, key) + first, width);
        append(result, sum / weights.sum());
      }
    }
  }
  return result;
}

std::vector<float> standardise(std::span<const float> values, Index count) {
  std::vector<float> result;
  for (Index first = 0; first < std::ssize(values); first += count) {
    Vector run = vector_at(&values[first], count);
    run -= run.mean();
    append(result, run / std::sqrt(run.square().mean() + 1e-5));
  }
  return result;
}

}  // namespace unbraid::twin
