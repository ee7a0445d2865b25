// Batch norm and ReLU in one, over [position, channel]. Sums are kept for each block of positions, which
// keeps them exact enough and the same for any number of threads.

#include <algorithm>

#include "training/cpu/lanes.h"

namespace unbraid::training {
namespace {

constexpr Index kBlock = 1024;  // positions
constexpr Index kAhead = 1024;  // floats to prefetch

/// Calls `body(offset, channel)` for each vector of a block.
template <int kWidth, class Body>
inline void for_each_vector(Index block, Index positions, const Body& body) {
  for (Index position = block * kBlock; position < std::min(positions, (block + 1) * kBlock); ++position) {
#pragma GCC unroll 8
    for (int channel = 0; channel < kWidth; channel += kLanes) body(position * kWidth + channel, channel);
  }
}

template <class Body>
void map_vectors(Index positions, Index width, float* out, const Body body) {
#pragma omp parallel for firstprivate(body)
  for (Index block = 0; block < ceil_div(positions, kBlock); ++block) {
    with_width(width, [=](auto known) {
      for_each_vector<known>(block, positions, [=](Index offset, int channel) {
        prefetch(out + offset + kAhead);
        store(out + offset, body(offset, channel));
      });
    });
  }
}

/// Sums the pairs that `body` gives into [block, 2, channel].
template <class Body>
void sum_pairs(Index positions, Index width, float* out, const Body body) {
#pragma omp parallel for firstprivate(body)
  for (Index block = 0; block < ceil_div(positions, kBlock); ++block) {
    with_width(width, [=](auto known) {
      Floats sums[2][known / kLanes] = {};
      for_each_vector<known>(block, positions, [&](Index offset, int channel) {
        const auto [first, second] = body(offset, channel);
        sums[0][channel / kLanes] += first;
        sums[1][channel / kLanes] += second;
      });
      std::memcpy(out + block * 2 * known, sums, sizeof sums);
    });
  }
}

inline Floats stream(const float* from) {
  prefetch(from + kAhead);
  return load(from);
}

/// a * x + b, with `terms` as [(a, b), channel].
inline Floats affine(Floats x, const float* terms, Index width, int channel) {
  return x * load(terms + channel) + load(terms + width + channel);
}

}  // namespace

/// The sums of x and of its square.
extern "C" void norm_moments(Index positions, Index width, const float* x, float* sums) {
  sum_pairs(positions, width, sums, [=](Index offset, int) {
    const Floats value = stream(x + offset);
    return Pair{value, value * value};
  });
}

extern "C" void norm_forward(Index positions, Index width, const float* x, const float* scaling, float* out) {
  map_vectors(positions, width, out, [=](Index offset, int channel) {
    return larger(affine(stream(x + offset), scaling, width, channel), Floats{});
  });
}

/// The sums of the slopes that pass the ReLU, and of their products with x.
extern "C" void norm_slope_moments(Index positions, Index width, const float* x, const float* scaling,
                                   const float* slopes, float* sums) {
  sum_pairs(positions, width, sums, [=](Index offset, int channel) {
    const Floats value = stream(x + offset), slope = stream(slopes + offset);
    const Floats passed = affine(value, scaling, width, channel) > 0 ? slope : Floats{};
    return Pair{passed, passed * value};
  });
}

/// `correction` is the part of x's slope that comes through the mean and the variance.
extern "C" void norm_backward(Index positions, Index width, const float* x, const float* scaling,
                              const float* slopes, const float* correction, float* out) {
  map_vectors(positions, width, out, [=](Index offset, int channel) {
    const Floats value = stream(x + offset), slope = stream(slopes + offset);
    const Floats passed = affine(value, scaling, width, channel) > 0 ? slope : Floats{};
    return passed * load(scaling + channel) - affine(value, correction, width, channel);
  });
}

}  // namespace unbraid::training
