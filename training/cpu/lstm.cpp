// One direction of an LSTM over [outer, step, inner, channel]. Each (outer, inner) is a sequence, and a tile
// of them stays in the cache for every step.

#include <algorithm>

#include "training/cpu/lanes.h"

namespace unbraid::training {
namespace {

constexpr Index kTile = 32;  // sequences

struct Sequences {
  Index outer, steps, inner, reverse;
  Index hidden_stride;  // the directions' hidden states lie side by side

  Index count() const { return outer * inner; }
  Index stride() const { return reverse != 0 ? -inner : inner; }
  Index position(Index sequence, Index step) const {
    return (sequence / inner * steps + (reverse != 0 ? steps - 1 - step : step)) * inner + sequence % inner;
  }
};

/// out [kRows, kColumns] = a * b [kDepth, kColumns], or with `kAddTransposed`, out += transposed(a) * b.
template <int kRows, int kDepth, int kColumns, bool kAddTransposed = false>
void multiply(const float* a, const float* b, float* out) {
  constexpr int kVectors = kColumns % (3 * kLanes) == 0 ? 3 : 2;
  constexpr int kHeight = kLanes / 2;  // as many sums as the registers hold
  for (int column = 0; column < kColumns; column += kVectors * kLanes) {
    for (int top = 0; top < kRows; top += kHeight) {
      const auto for_each_sum = [](const auto& body) __attribute__((always_inline)) {
#pragma GCC unroll 24
        for (int sum = 0; sum < kHeight * kVectors; ++sum) body(sum, sum / kVectors, sum % kVectors * kLanes);
      };
      float* corner = out + top * kColumns + column;
      Floats sums[kHeight * kVectors];
      for_each_sum([&](int sum, int row, int lane) {
        sums[sum] = kAddTransposed ? load(corner + row * kColumns + lane) : Floats{};
      });
      for (Index depth = 0; depth < kDepth; ++depth) {
        for_each_sum([&](int sum, int row, int lane) {
          const float factor = a[kAddTransposed ? depth * kRows + top + row : (top + row) * kDepth + depth];
          sums[sum] += factor * load(b + depth * kColumns + column + lane);
        });
      }
      for_each_sum([&](int sum, int row, int lane) { store(corner + row * kColumns + lane, sums[sum]); });
    }
  }
}

inline Floats sigmoid(Floats x) {
  return 1 / (1 + exponential(-x));
}

inline Floats hyperbolic_tangent(Floats x) {
  return 2 * sigmoid(2 * x) - 1;
}

/// Two bfloat16s in each lane, since the way back waits on memory.
inline Floats packed(Floats first, Floats second) {
  return Floats(((Bits(first) + 0x8000) & 0xffff0000) | ((Bits(second) + 0x8000) >> 16));
}

inline Pair unpacked(Floats both) {
  return {Floats(Bits(both) & 0xffff0000), Floats(Bits(both) << 16)};
}

/// `memo` gets the six derivatives of each unit, packed: [tile, step, sequence, 3 * kWidth].
template <int kWidth>
void sweep_tile(Sequences all, Index first, const float* x, const float* weights, const float* bias,
                float* hidden, float* memo) {
  const Index count = std::min(kTile, all.count() - first);
  alignas(64) float inputs[kTile][2 * kWidth] = {}, sums[kTile][4 * kWidth], cells[kTile][kWidth] = {};
  Index positions[kTile];
  for (Index row = 0; row < count; ++row) positions[row] = all.position(first + row, 0);
  memo += first * all.steps * 3 * kWidth;
  for (Index step = 0; step < all.steps; ++step) {
    for (Index row = 0; row < count; ++row) std::copy_n(x + positions[row] * kWidth, kWidth, inputs[row]);
    multiply<kTile, 2 * kWidth, 4 * kWidth>(inputs[0], weights, sums[0]);
    for (Index row = 0; row < count; ++row) {
      const Index now = std::exchange(positions[row], positions[row] + all.stride());
      for (int unit = 0; unit < kWidth; unit += kLanes, memo += 3 * kLanes) {
        prefetch(x + positions[row] * kWidth + unit);
        prefetch(hidden + positions[row] * all.hidden_stride + unit);
        for (int part = 0; part < 3; ++part) prefetch(memo + kTile * 3 * kWidth + part * kLanes);
        const auto sum = [&](int gate) {
          return load(sums[row] + gate * kWidth + unit) + load(bias + gate * kWidth + unit);
        };
        const Floats admit = sigmoid(sum(0)), keep = sigmoid(sum(1)), show = sigmoid(sum(3));
        const Floats news = hyperbolic_tangent(sum(2)), kept = keep * load(cells[row] + unit);
        const Floats cell = kept + admit * news, squashed = hyperbolic_tangent(cell),
                     output = show * squashed;
        store(cells[row] + unit, cell);
        store(inputs[row] + kWidth + unit, output);
        store(hidden + now * all.hidden_stride + unit, output);
        store(memo, packed(show - output * squashed, 1 - keep));
        store(memo + kLanes, packed(news * admit * (1 - admit), kept * (1 - keep)));
        store(memo + 2 * kLanes, packed(admit * (1 - news * news), output * (1 - show)));
      }
    }
  }
}

/// Adds to `x_slopes`, and to `weight_slopes` [2 * kWidth + 1, 4 * kWidth], whose last row is the bias's.
template <int kWidth>
void sweep_tile_back(Sequences all, Index first, const float* x, const float* weights, const float* hidden,
                     const float* memos, const float* hidden_slopes, float* x_slopes, float* weight_slopes) {
  const Index count = std::min(kTile, all.count() - first);
  alignas(64) float inputs[kTile][2 * kWidth] = {}, input_slopes[kTile][2 * kWidth] = {};
  alignas(64) float sum_slopes[kTile][4 * kWidth] = {}, cell_slopes[kTile][kWidth] = {};
  Index positions[kTile];
  for (Index row = 0; row < count; ++row) positions[row] = all.position(first + row, all.steps - 1);
  for (Index step = all.steps - 1; step >= 0; --step) {
    const float* memo = memos + (first * all.steps + step * count) * 3 * kWidth;
    for (Index row = 0; row < count; ++row) {
      const Index now = positions[row], before = now - all.stride();
      for (int unit = 0; unit < kWidth; unit += kLanes, memo += 3 * kLanes) {
        for (int part = 0; part < 3; ++part) prefetch(memo - count * 3 * kWidth + part * kLanes);
        prefetch(x + before * kWidth + unit);
        prefetch(x_slopes + now * kWidth + unit);
        prefetch(hidden_slopes + before * all.hidden_stride + unit);
        prefetch(hidden + (before - all.stride()) * all.hidden_stride + unit);
        store(inputs[row] + unit, load(x + now * kWidth + unit));
        store(inputs[row] + kWidth + unit,
              step > 0 ? load(hidden + before * all.hidden_stride + unit) : Floats{});
        const auto [through_cell, forgotten] = unpacked(load(memo));
        const auto [admit, keep] = unpacked(load(memo + kLanes));
        const auto [news, show] = unpacked(load(memo + 2 * kLanes));
        const Floats output =
            load(hidden_slopes + now * all.hidden_stride + unit) + load(input_slopes[row] + kWidth + unit);
        const Floats cell = load(cell_slopes[row] + unit) + output * through_cell;
        store(cell_slopes[row] + unit, cell - cell * forgotten);
        const Floats gates[] = {cell * admit, cell * keep, cell * news, output * show};
        for (int gate = 0; gate < 4; ++gate) {
          store(sum_slopes[row] + gate * kWidth + unit, gates[gate]);
          add_to(weight_slopes + (8 * kWidth + gate) * kWidth + unit, gates[gate]);
        }
      }
    }
    multiply<kTile, 4 * kWidth, 2 * kWidth>(sum_slopes[0], weights, input_slopes[0]);
    multiply<2 * kWidth, kTile, 4 * kWidth, true>(inputs[0], sum_slopes[0], weight_slopes);
    for (Index row = 0; row < count; ++row) {
      for (int unit = 0; unit < kWidth; unit += kLanes) {
        add_to(x_slopes + positions[row] * kWidth + unit, load(input_slopes[row] + unit));
      }
      positions[row] -= all.stride();
    }
  }
}

}  // namespace

/// `weights` is [2 * width, 4 * width]: the input's rows, then the hidden state's.
extern "C" void lstm_forward(Index outer, Index steps, Index inner, Index width, Index reverse,
                             Index hidden_stride, const float* x, const float* weights, const float* bias,
                             float* hidden, float* memo) {
  const Sequences all{outer, steps, inner, reverse, hidden_stride};
#pragma omp parallel for
  for (Index first = 0; first < all.count(); first += kTile) {
    with_width(width, [&](auto known) { sweep_tile<known>(all, first, x, weights, bias, hidden, memo); });
  }
}

/// `weights` is transposed here. Each tile has `weight_slopes` of its own, so that threads never meet.
extern "C" void lstm_backward(Index outer, Index steps, Index inner, Index width, Index reverse,
                              Index hidden_stride, const float* x, const float* weights, const float* hidden,
                              const float* memo, const float* hidden_slopes, float* x_slopes,
                              float* weight_slopes) {
  const Sequences all{outer, steps, inner, reverse, hidden_stride};
#pragma omp parallel for
  for (Index first = 0; first < all.count(); first += kTile) {
    float* own_slopes = weight_slopes + first / kTile * (2 * width + 1) * 4 * width;
    with_width(width, [&](auto known) {
      sweep_tile_back<known>(all, first, x, weights, hidden, memo, hidden_slopes, x_slopes, own_slopes);
    });
  }
}

}  // namespace unbraid::training
