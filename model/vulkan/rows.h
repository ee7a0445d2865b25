#pragma once

#include "model/vulkan/buffer.h"

namespace unbraid::vulkan {

/// Kernels move values four at a time, so every width, stride and offset is a multiple of this.
constexpr Index kQuad = 4;

/// How values are kept in memory. Arithmetic is always in float32.
enum class Storage { float32, float16 };

constexpr Index bytes_of(Storage storage) {
  return storage == Storage::float32 ? 4 : 2;
}

/// [sequences, length, width] on a device. Strides and `first` count values.
struct Rows {
  Region region;
  Storage storage = Storage::float32;
  Index sequences = 0;
  Index length = 0;
  Index width = 0;
  Index sequence_stride = 0;
  Index row_stride = 0;
  Index first = 0;

  /// At the start of `region`.
  static Rows dense(const Region& region, Storage storage, Index sequences, Index length, Index width) {
    const Index bytes = sequences * length * width * bytes_of(storage);
    return {region.part(0, bytes), storage, sequences, length, width, length * width, width};
  }

  Index count() const { return sequences * length; }

  /// [length, sequences, width].
  Rows transposed() const {
    return {region, storage, length, sequences, width, row_stride, sequence_stride, first};
  }

  Rows sequence_range(Index from, Index count) const {
    assert(from >= 0 && from + count <= sequences);
    return {region, storage,         count,      length,
            width,  sequence_stride, row_stride, first + from * sequence_stride};
  }
};

}  // namespace unbraid::vulkan
