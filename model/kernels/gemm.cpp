#include "model/kernels/gemm.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/gemm.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/products-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

constexpr int kTileRows = 6;
/// The steps in depth from one turn of the Lookahead to the next.
constexpr Index kRun = 32;
constexpr Index kLineBytes = 64;

/// A tile's weights for one step. This and the two below are chains of members because g++ 12
/// keeps an array of vectors in memory, at half the speed.
template <class Vector, int kCount>
struct Vectors {
  Vector first;
  Vectors<Vector, kCount - 1> rest;

  // Written out, since g++ would not compile an implicit one for this file's target.
  HWY_INLINE Vectors() : first(), rest() {}
};

template <class Vector>
struct Vectors<Vector, 0> {};

/// The sums of one row of a tile.
template <class Product, int kCount>
struct RowSums {
  using Weights = typename Product::Weights;

  typename Product::Sum first;
  RowSums<Product, kCount - 1> rest;

  HWY_INLINE RowSums() : first(Product::zero()) {}

  HWY_INLINE void accumulate(Weights input, const Vectors<Weights, kCount>& weights) {
    Product::accumulate(input, weights.first, first);
    if constexpr (kCount > 1) rest.accumulate(input, weights.rest);
  }

  template <Store kStore>
  HWY_INLINE void store(const Product& product, Index row, Index column, const float* bias,
                        float* out) const {
    auto result = product.finish(first, row, column, hn::LoadU(Floats(), bias));
    if constexpr (kStore == Store::add) result = hn::Add(result, hn::LoadU(Floats(), out));
    hn::StoreU(result, Floats(), out);
    if constexpr (kCount > 1)
      rest.template store<kStore>(product, row, column + kLanes, bias + kLanes, out + kLanes);
  }
};

template <class Product>
struct RowSums<Product, 0> {};

template <class Product, int kRows, int kVectors>
struct Tile {
  RowSums<Product, kVectors> first;
  Tile<Product, kRows - 1, kVectors> rest;

  HWY_INLINE Tile() : first() {}

  template <class Value, class Weights>
  HWY_INLINE void accumulate(const Value* row, Index stride, Index step, const Weights& weights) {
    first.accumulate(Product::broadcast(row, step), weights);
    if constexpr (kRows > 1) rest.accumulate(row + stride, stride, step, weights);
  }

  template <Store kStore>
  HWY_INLINE void store(const Product& product, Index row, Index column, const float* bias, float* out,
                        Index stride) const {
    first.template store<kStore>(product, row, column, bias, out);
    if constexpr (kRows > 1)
      rest.template store<kStore>(product, row + 1, column, bias, out + stride, stride);
  }
};

template <class Product, int kVectors>
struct Tile<Product, 0, kVectors> {};

/// A wide tile reads four lines a step from the second-level cache, which is more than the processor asks
/// for by itself in time.
template <class Product, class Value, int kCount>
HWY_INLINE void load_weights(const Value* from, Index apart,
                             Vectors<typename Product::Weights, kCount>& weights) {
  if constexpr (kAvx512 && Product::kPacked) __builtin_prefetch(from + 8 * kLineBytes / sizeof(Value));
  weights.first = Product::load(from);
  if constexpr (kCount > 1) load_weights<Product>(from + apart, apart, weights.rest);
}

/// Draws the next group of panels into the second-level cache, a little at a time, while this one is in use.
struct Lookahead {
  const char* next;
  Index lines;  // at each turn

  HWY_INLINE void advance() {
    for (const char* const end = next + lines * kLineBytes; next != end; next += kLineBytes)
      __builtin_prefetch(next, 0, 2);
  }
};

/// What the strips of one group of panels share. It goes by reference: a copy would read fields that were
/// just written, and so wait for the last tile's stores to land.
template <class Product>
struct Group {
  Product product;
  MatrixView out;
  Store store;
  Index last;  // column
  Lookahead lookahead;
};

/// A tile's own lines of the output have the whole of its depth in which to arrive.
template <int kRows, int kVectors>
HWY_INLINE void prefetch_output(const float* corner, Index stride) {
#pragma GCC unroll 8
  for (Index row = 0; row < kRows; ++row) {
#pragma GCC unroll 4
    for (Index column = 0; column < kVectors * kLanes; column += kPanel)
      __builtin_prefetch(corner + row * stride + column, 0, 2);
  }
}

template <int kRows, int kVectors, class Product>
HWY_INLINE void multiply_tile(const Product& product, Index top, Index column, MatrixView out, Store store,
                              Lookahead& lookahead) {
  Tile<Product, kRows, kVectors> tile;
  const auto* const rows = product.left[top];
  const auto* const from = product.column(column);
  const Index apart = product.column(kLanes) - product.column(0);
  const auto take_step = [&](Index step) HWY_ATTR __attribute__((always_inline)) {
    Vectors<typename Product::Weights, kVectors> weights;
    load_weights<Product>(from + step * product.step_stride(), apart, weights);
    tile.accumulate(rows, product.left.stride, step, weights);
  };
  const Index steps = product.steps();
  if constexpr (kRows >= kTileRows - 1) {
    if constexpr (Product::kPacked) prefetch_output<kRows, kVectors>(out[top] + column, out.stride);
    const Index run = Product::kPacked ? kRun : steps;
    for (Index first = 0; first < steps; first += run) {
      if constexpr (Product::kPacked) lookahead.advance();
      // With a constant count g++ would either not unroll this, or mix the steps and spill sums.
      const Index last = std::min(first + run, steps);
#pragma GCC unroll 4
      for (Index step = first; step < last; ++step) take_step(step);
    }
  } else {
    // Lower tiles are rare or wait on their own sums, so unrolling them would only lengthen the build.
    for (Index step = 0; step < steps; ++step) take_step(step);
  }

  static constexpr std::array<float, kVectors * kLanes> kNoBias{};
  const float* const bias = product.right.bias != nullptr ? product.right.bias + column : kNoBias.data();
  if (store == Store::add) {
    tile.template store<Store::add>(product, top, column, bias, out[top] + column, out.stride);
  } else {
    tile.template store<Store::replace>(product, top, column, bias, out[top] + column, out.stride);
  }
}

/// At most kRows rows, from column `first` to the end of the group.
template <int kRows, int kVectors, class Product>
HWY_NOINLINE void multiply_strip(Group<Product>& group, Index top, Index rows, Index first) {
  if constexpr (kRows > 1 && kVectors == Product::kVectors) {
    if (rows < kRows) return multiply_strip<kRows - 1, kVectors>(group, top, rows, first);
  }
  // Copies, which the compiler knows that no store changes.
  const Product product = group.product;
  const MatrixView out = group.out;
  Lookahead lookahead{group.lookahead.next, group.lookahead.lines};
  for (; first + kVectors * kLanes <= group.last; first += kVectors * kLanes)
    multiply_tile<kRows, kVectors>(product, top, first, out, group.store, lookahead);
  group.lookahead.next = lookahead.next;
  if constexpr (kVectors * kLanes > kPanel) {
    if (first < group.last) multiply_strip<kRows, kVectors - 1>(group, top, rows, first);
  }
}

/// A strip of rows stays in the first-level cache while a group of panels streams past from the second.
template <class Product>
void multiply(const Product& product, MatrixView out, Store store) {
  if (out.rows == 0 || out.columns == 0) return;
  constexpr Index kGroupBytes = 128 << 10;
  constexpr Index kTileColumns = Product::kVectors * kLanes;
  constexpr Index kLeastGroup = std::max(2 * kPanel, kTileColumns);
  const Index group_columns =
      kLeastGroup * std::max<Index>(1, kGroupBytes / (kLeastGroup * 4 * product.steps()));
  // Strips of nearly equal height: a last one of 1 to 3 rows would wait on its own sums.
  const Index strips = ceil_div(out.rows, kTileRows);
  const Index least_rows = out.rows / strips;
  const Index taller_strips = out.rows % strips;
  // Between them, the strips ask for as many lines as each one reads.
  const Index lines = std::min<Index>(ceil_div(4 * kTileColumns * kRun, kLineBytes * strips), 16);
  Group<Product> group{.product = product, .out = out, .store = store, .lookahead = {.lines = lines}};
  for (Index first = 0; first < out.columns; first += group_columns) {
    group.last = std::min(first + group_columns, out.columns);
    group.lookahead.next = reinterpret_cast<const char*>(product.column(group.last));
    for (Index strip = 0, top = 0; strip < strips; ++strip) {
      const Index rows = least_rows + (strip < taller_strips ? 1 : 0);
      multiply_strip<kTileRows, Product::kVectors>(group, top, rows, first);
      top += rows;
    }
  }
}

void multiply_floats_simd(ConstMatrixView left, const FloatPanels& right, MatrixView out, Store store) {
  if (right.panel_stride == kPanel) return multiply(FloatProduct<false>{left, right}, out, store);
  assert(right.depth_stride == kPanel);
  multiply(FloatProduct<true>{left, right}, out, store);
}

void multiply_integers_simd(const IntegerRows& left, const IntegerPanels& right, MatrixView out,
                            Store store) {
  multiply(IntegerProduct{left.values, left.units, right}, out, store);
}

/// For bytes that were packed for another target, which only tests ask for.
HWY_MAYBE_UNUSED void multiply_bytes_plainly(const ByteProduct& product, MatrixView out, Store store) {
  for (Index row = 0; row < out.rows; ++row) {
    for (Index column = 0; column < out.columns; column += kLanes) {
      std::array<std::int32_t, kLanes> sums{};
      for (Index depth = 0; depth < product.left.columns; ++depth) {
        const std::int8_t* const weights = product.column(column) + depth / 4 * 4 * kPanel + depth % 4;
        for (Index lane = 0; lane < kLanes; ++lane)
          sums[lane] += product.left[row][depth] * weights[4 * lane];
      }
      const float* const bias = product.right.bias;
      auto result = product.finish(hn::LoadU(Integers(), sums.data()), row, column,
                                   bias != nullptr ? hn::LoadU(Floats(), bias + column) : hn::Zero(Floats()));
      if (store == Store::add) result = hn::Add(result, hn::LoadU(Floats(), out[row] + column));
      hn::StoreU(result, Floats(), out[row] + column);
    }
  }
}

template <class Product>
void multiply_bytes_as(const Product& product, MatrixView out, Store store) {
  if constexpr (kByteDots) {
    multiply(product, out, store);
  } else {
    multiply_bytes_plainly(product, out, store);
  }
}

void multiply_bytes_simd(const ByteRows& left, const BytePanels& right, MatrixView out, Store store) {
  multiply_bytes_as(ByteProduct{left.values, left.units, left.zeros, right}, out, store);
}

bool bytes_multiply_faster_simd() {
  return kByteDots;
}

/// Without VNNI, AVX-512 shares two ports between the multiply and the add. AVX2 has a third for the add.
bool integers_multiply_faster_simd() {
  return HWY_TARGET != HWY_AVX3;
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(multiply_floats_simd);
HWY_EXPORT(multiply_integers_simd);
HWY_EXPORT(multiply_bytes_simd);
HWY_EXPORT(integers_multiply_faster_simd);
HWY_EXPORT(bytes_multiply_faster_simd);

void multiply_floats(ConstMatrixView left, const FloatPanels& right, MatrixView out, Store store) {
  assert(left.rows == out.rows && out.columns % kPanel == 0);
  HWY_DYNAMIC_DISPATCH(multiply_floats_simd)(left, right, out, store);
}

void multiply_integers(const IntegerRows& left, const IntegerPanels& right, MatrixView out, Store store) {
  assert(left.values.rows == out.rows && out.columns % kPanel == 0);
  HWY_DYNAMIC_DISPATCH(multiply_integers_simd)(left, right, out, store);
}

void multiply_bytes(const ByteRows& left, const BytePanels& right, MatrixView out, Store store) {
  assert(left.values.rows == out.rows && out.columns % kPanel == 0 && left.values.columns <= kMostByteDepth);
  HWY_DYNAMIC_DISPATCH(multiply_bytes_simd)(left, right, out, store);
}

bool bytes_multiply_faster() {
  return HWY_DYNAMIC_DISPATCH(bytes_multiply_faster_simd)();
}

bool integers_multiply_faster() {
  return HWY_DYNAMIC_DISPATCH(integers_multiply_faster_simd)();
}

}  // namespace unbraid
#endif
