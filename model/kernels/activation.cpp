#include "model/kernels/activation.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/activation.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each target

#include "model/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace unbraid::HWY_NAMESPACE {
namespace {

/// e^(-rate * x), to 2e-7. It is held within 2^±60, so that a product of two stays finite.
template <class Tag, class Vector>
HWY_INLINE Vector decay(Tag tag, Vector x, float rate = 1) {
  const auto scaled = hn::Mul(x, hn::Set(tag, -rate * std::numbers::log2e_v<float>));
  return two_to_the(tag, hn::Min(hn::Max(scaled, hn::Set(tag, -60.0F)), hn::Set(tag, 60.0F)));
}

/// value * sigmoid(gate).
template <class Tag, class Vector>
HWY_INLINE Vector gated(Tag tag, Vector value, Vector gate) {
  return hn::Div(value, hn::Add(hn::Set(tag, 1.0F), decay(tag, gate)));
}

/// tanh(x) * sigmoid(gate), with one division.
template <class Tag, class Vector>
HWY_INLINE Vector gated_tanh(Tag tag, Vector x, Vector gate) {
  const auto one = hn::Set(tag, 1.0F);
  const auto falling = decay(tag, x, 2);
  return hn::Div(hn::Sub(one, falling), hn::Mul(hn::Add(one, falling), hn::Add(one, decay(tag, gate))));
}

/// With erfc from Abramowitz and Stegun, 7.1.26, which is good to 1.5e-7.
template <class Tag, class Vector>
HWY_INLINE Vector gelu(Tag tag, Vector x) {
  const auto one = hn::Set(tag, 1.0F);
  const auto size = hn::Abs(x);
  const auto t = hn::Div(one, hn::MulAdd(size, hn::Set(tag, 0.3275911F / std::numbers::sqrt2_v<float>), one));
  auto series = hn::MulAdd(hn::Set(tag, 1.061405429F), t, hn::Set(tag, -1.453152027F));
  series = hn::MulAdd(series, t, hn::Set(tag, 1.421413741F));
  series = hn::MulAdd(series, t, hn::Set(tag, -0.284496736F));
  series = hn::MulAdd(series, t, hn::Set(tag, 0.254829592F));
  const auto erfc = hn::Mul(hn::Mul(series, t), decay(tag, hn::Mul(x, x), 0.5F));
  return hn::NegMulAdd(hn::Mul(size, hn::Set(tag, 0.5F)), erfc, hn::Max(x, hn::Zero(tag)));
}

/// `half` is the distance to a value's gate.
template <Activation kKind, class Tag>
HWY_INLINE hn::Vec<Tag> activated(Tag tag, const float* in, Index half) {
  const auto x = hn::LoadU(tag, in);
  if constexpr (kKind == Activation::relu) return hn::Max(x, hn::Zero(tag));
  if constexpr (kKind == Activation::leaky_relu) return hn::Max(x, hn::Mul(x, hn::Set(tag, 0.2F)));
  if constexpr (kKind == Activation::silu) return gated(tag, x, x);
  if constexpr (kKind == Activation::gelu) return gelu(tag, x);
  if constexpr (kKind == Activation::tanh) return gated_tanh(tag, x, hn::Set(tag, 100.0F));
  if constexpr (kKind == Activation::glu) return gated(tag, x, hn::LoadU(tag, in + half));
  return x;
}

template <Activation kKind>
void activate_as(ConstMatrixView in, ConstMatrixView residual, MatrixView out) {
  for_each_vector(out.rows, out.columns, [=](auto tag, Index row, Index column) HWY_ATTR {
    auto result = activated<kKind>(tag, in[row] + column, out.columns);
    if (residual.data != nullptr) result = hn::Add(result, hn::LoadU(tag, residual[row] + column));
    hn::StoreU(result, tag, out[row] + column);
  });
}

void activate_simd(Activation activation, ConstMatrixView in, ConstMatrixView residual, MatrixView out) {
  using enum Activation;
  switch (activation) {
    case none:
      return activate_as<none>(in, residual, out);
    case relu:
      return activate_as<relu>(in, residual, out);
    case leaky_relu:
      return activate_as<leaky_relu>(in, residual, out);
    case silu:
      return activate_as<silu>(in, residual, out);
    case gelu:
      return activate_as<gelu>(in, residual, out);
    case tanh:
      return activate_as<tanh>(in, residual, out);
    case glu:
      return activate_as<glu>(in, residual, out);
  }
}

void update_lstm_cells_simd(ConstMatrixView gates, MatrixView cell, MatrixView hidden) {
  const hn::CappedTag<float, kCellUnits> units;
  // Two loops, because one would be a chain of dependent steps longer than the processor looks ahead.
  for_each_vector_of(units, gates.rows, kCellUnits, [=](auto tag, Index row, Index unit) HWY_ATTR {
    const float* const gate = gates[row] + unit;
    const auto kept = gated(tag, hn::LoadU(tag, cell[row] + unit), hn::LoadU(tag, gate + kCellUnits));
    const auto added = gated_tanh(tag, hn::LoadU(tag, gate + 2 * kCellUnits), hn::LoadU(tag, gate));
    hn::StoreU(hn::Add(kept, added), tag, cell[row] + unit);
  });
  for_each_vector_of(units, gates.rows, kCellUnits, [=](auto tag, Index row, Index unit) HWY_ATTR {
    const auto gate = hn::LoadU(tag, gates[row] + 3 * kCellUnits + unit);
    hn::StoreU(gated_tanh(tag, hn::LoadU(tag, cell[row] + unit), gate), tag, hidden[row] + unit);
  });
}

}  // namespace
}  // namespace unbraid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace unbraid {

HWY_EXPORT(activate_simd);
HWY_EXPORT(update_lstm_cells_simd);

void activate(Activation activation, ConstMatrixView in, ConstMatrixView residual, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(activate_simd)(activation, in, residual, out);
}

void update_lstm_cells(ConstMatrixView gates, MatrixView cell, MatrixView hidden) {
  HWY_DYNAMIC_DISPATCH(update_lstm_cells_simd)(gates, cell, hidden);
}

}  // namespace unbraid
#endif
