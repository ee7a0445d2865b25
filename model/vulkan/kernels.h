#pragma once

#include "model/vulkan/commands.h"
#include "model/vulkan/rows.h"

// Each function describes one run of the shader of its name.

namespace unbraid::vulkan {

/// A product's tile: its rows, its columns, and how much of the depth it takes at a time.
constexpr Index kTileRows = 128;
constexpr Index kTileColumns = 128;
constexpr Index kTileDepth = 16;

constexpr Index kWidestHead = 64;

/// What a product does with its sums.
enum class Finish : std::uint32_t {
  store,
  add,  // to the output, which is float32
  gelu,
  tanh,
  glu,     // the first half of each tile's columns times the sigmoid of the second
  rotate,  // see Rotation
};

/// A linear layer on a device.
struct Matrix {
  Region weights;  // [tiles of columns, inputs rounded up to kTileDepth, kTileColumns]
  Region bias;     // float32, for whole tiles
  Storage storage = Storage::float32;
  Index inputs = 0;   // rounded up to a quad, like the next
  Index outputs = 0;  // after a GLU, if it is laid out for one
  Index tiles = 0;
};

/// Turns each pair of neighbours in the first `columns`, by an angle that depends on its place in its head
/// and on the row's place in its sequence.
struct Rotation {
  Region turns;  // [positions, head_width / 2, cosine and sine]
  Index head_width = 0;
  Index columns = 0;
};

struct ProductOptions {
  bool normalised = false;  // each input row is first divided by its length
  Finish finish = Finish::store;
  Rotation rotation;
};

Dispatch product(const Rows& in, const Matrix& matrix, const Rows& out, const ProductOptions& options = {});

/// A row of `in` has the queries, the keys and the values of each of `heads`, and then a gate for each. A
/// head has `head_width` values, at most kWidestHead, and zeros up to a quad. Both sides have one storage.
Dispatch attention(const Rows& in, Index heads, Index head_width, const Rows& out);

/// Divides each row by its length, and multiplies each column by its gain. All is float32.
Dispatch normalise(const Rows& rows, const Region& gains);

/// Adds `rows` to `sums`, which are laid out alike, and then those to `rows`. All is float32.
Dispatch skip(const Rows& rows, const Region& sums, bool is_first);

}  // namespace unbraid::vulkan
