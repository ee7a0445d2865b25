#include "model/vulkan/kernels.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace unbraid::vulkan {
namespace {

using Words = std::vector<std::uint32_t>;

/// Those of normalise.comp and skip.comp.
constexpr Index kRowsPerGroup = 16;

void append(Words& words, Index value) {
  words.push_back(static_cast<std::uint32_t>(value));
}

/// As `Rows` in rows.glsl.
void append(Words& words, const Rows& rows) {
  for (const Index value :
       {rows.first / kQuad, rows.length, rows.sequence_stride / kQuad, rows.row_stride / kQuad}) {
    append(words, value);
  }
}

template <class... Values>
Words words_of(const Values&... values) {
  Words words;
  (append(words, values), ...);
  return words;
}

bool is_half(Storage storage) {
  return storage == Storage::float16;
}

/// Of a group that reads or writes its rows `times` in all.
double cost_of_moving(const Rows& rows, Index times) {
  return kOperationsPerByte *
         static_cast<double>(times * kRowsPerGroup * rows.width * bytes_of(rows.storage));
}

}  // namespace

Dispatch product(const Rows& in, const Matrix& matrix, const Rows& out, const ProductOptions& options) {
  assert(in.count() == out.count() && in.width == matrix.inputs && out.width == matrix.outputs);
  assert(options.finish != Finish::add || !is_half(out.storage));
  const Rotation& rotation = options.rotation;
  // A binding that a variant never reads must still be valid.
  const Region& turns = options.finish == Finish::rotate ? rotation.turns : matrix.bias;
  const Index depth = round_up(in.width, kTileDepth) + 2 * kTileDepth;  // storing costs about two steps
  return {.variant = {Shader::product,
                      words_of(is_half(in.storage), is_half(out.storage), is_half(matrix.storage),
                               options.normalised, static_cast<Index>(options.finish))},
          .bindings = {in.region, out.region, matrix.weights, matrix.bias, turns},
          .constants = words_of(in, out, in.count(), in.width / kQuad, out.width / kQuad, matrix.tiles,
                                rotation.columns / kQuad, rotation.head_width / kQuad),
          .groups = ceil_div(in.count(), kTileRows) * matrix.tiles,
          .operations_per_group = static_cast<double>(2 * kTileRows * kTileColumns * depth)};
}

Dispatch attention(const Rows& in, Index heads, Index head_width, const Rows& out) {
  constexpr Index kQueries = 64;
  constexpr Index kKeys = 32;
  constexpr Index kOperationsPerScore =
      8 * kWidestHead;  // twice its arithmetic, for the softmax and barriers
  const Index head_quads = ceil_div(head_width, kQuad);
  assert(head_width <= kWidestHead && in.storage == out.storage && in.length == out.length);
  assert(out.width == heads * head_quads * kQuad && in.width >= 3 * out.width + heads);
  const auto scale = static_cast<float>(std::numbers::log2e / std::sqrt(static_cast<double>(head_width)));
  return {.variant = {Shader::attention, words_of(is_half(in.storage), head_quads)},
          .bindings = {in.region, out.region},
          .constants = words_of(in, out, heads, std::bit_cast<std::uint32_t>(scale)),
          .groups = in.sequences * heads * ceil_div(in.length, kQueries),
          .operations_per_group =
              static_cast<double>(kQueries * round_up(in.length, kKeys) * kOperationsPerScore)};
}

Dispatch normalise(const Rows& rows, const Region& gains) {
  assert(!is_half(rows.storage));
  return {.variant = {Shader::normalise, {}},
          .bindings = {rows.region, gains},
          .constants = words_of(rows, rows.count(), rows.width / kQuad),
          .groups = ceil_div(rows.count(), kRowsPerGroup),
          .operations_per_group = cost_of_moving(rows, 2)};
}

Dispatch skip(const Rows& rows, const Region& sums, bool is_first) {
  assert(!is_half(rows.storage));
  return {.variant = {Shader::skip, {}},
          .bindings = {rows.region, sums},
          .constants = words_of(rows, rows.count(), rows.width / kQuad, is_first),
          .groups = ceil_div(rows.count(), kRowsPerGroup),
          .operations_per_group = cost_of_moving(rows, 4)};
}

}  // namespace unbraid::vulkan
