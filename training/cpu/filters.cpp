// From logits to the stems' estimates and back, as training/filters.py and `loss.estimate` have it. A vector
// holds neighbouring rows of one frame.

#include "training/cpu/lanes.h"
#include "training/cpu/spectrum.h"

namespace unbraid::training {
namespace {

constexpr Index kTerms = 8;
constexpr Index kLogits = kTerms * kStems;
constexpr Index kRows = kLinearRows + kPooledRows;

struct Complex {
  Floats real, imaginary;

  Complex operator+(const Complex& other) const { return {real + other.real, imaginary + other.imaginary}; }
  Complex operator-(const Complex& other) const { return {real - other.real, imaginary - other.imaginary}; }
  Complex quarter_turned() const { return {-imaginary, real}; }
};

inline Complex load_complex(const float* from) {
  const auto [real, imaginary] = unzipped(load(from), load(from + kLanes));
  return {real, imaginary};
}

/// Each bin is turned by `frames` quarters for each step up from a multiple of four.
inline Complex turned(const Complex& value, int frames) {
  Floats cosine{}, sine{};
  for (int lane = 0; lane < kLanes; ++lane) {
    const int quarters = lane * frames & 3;
    cosine[lane] = quarters % 2 == 0 ? 1 - quarters : 0;
    sine[lane] = quarters % 2 == 0 ? 0 : 2 - quarters;
  }
  return {value.real * cosine - value.imaginary * sine, value.imaginary * cosine + value.real * sine};
}

/// Where a vector lies in the batch, whose arrays are shaped as in `loss.Batch`.
struct Place {
  Index frames, example, frame, row;

  Index in_mixture(Index channel) const { return (example * kChannels + channel) * frames + frame; }
  Index in_stems(Index stem, Index channel) const {
    return ((example * kStems + stem) * kChannels + channel) * frames + frame;
  }
  Index logits() const { return ((example * frames + frame) * kRows + row) * kLogits; }
  Index linear(Index line) const { return 2 * (line * kLinearRows + row); }
  Index pooled(Index line) const { return line * kPooledRows + row - kLinearRows; }
};

struct Terms {
  Complex of[kTerms];

  Terms(const float* mixture, const Place& place, Index channel) {
    const float* here = mixture + place.linear(place.in_mixture(channel));
    alignas(64) float near[2 * kLanes + 4] = {};  // with one more bin on each side
    std::memcpy(near + 2, here, 2 * sizeof(Floats));
    if (place.row > 0) std::memcpy(near, here - 2, 2 * sizeof(float));
    if (place.row + kLanes < kLinearRows)
      std::memcpy(near + 2 * kLanes + 2, here + 2 * kLanes, 2 * sizeof(float));
    const Complex own = load_complex(here), below = load_complex(near), above = load_complex(near + 4);
    const Complex before = place.frame > 0 ? turned(load_complex(here - 2 * kLinearRows), 1) : Complex{};
    const Complex after =
        place.frame + 1 < place.frames ? turned(load_complex(here + 2 * kLinearRows), -1) : Complex{};
    of[0] = own;
    of[1] = channel == 1 ? own : Complex{};
    of[2] = channel == 0 ? load_complex(mixture + place.linear(place.in_mixture(1))) : Complex{};
    of[3] = own.quarter_turned();
    of[4] = below + above;
    of[5] = (below - above).quarter_turned();
    of[6] = before + after;
    of[7] = (before - after).quarter_turned();
  }
};

/// A term's weight is `masks` times `factors`.
struct Weights {
  Floats masks[kStems], factors[kLogits];

  explicit Weights(const float* logits) {
    for (Index first = 0; first < kLogits; first += kLanes) {
      for (Index lane = 0; lane < kLanes; ++lane) {
        prefetch(logits + (lane + 2 * kLanes) * kLogits + first);
        factors[first + lane] = load(logits + lane * kLogits + first);
      }
      transpose(factors + first);
    }
    const Floats largest = larger(larger(factors[0], factors[1]), larger(factors[2], factors[3]));
    Floats sum{};
    for (Index stem = 0; stem < kStems; ++stem) sum += masks[stem] = exponential(factors[stem] - largest);
    for (Index stem = 0; stem < kStems; ++stem) {
      masks[stem] /= sum;
      factors[stem] = Floats{} + 1;
    }
    for (Index term = 1; term < kTerms; ++term) centre(factors + term * kStems);
  }

  /// Takes away the mean over the stems, weighted by the masks.
  void centre(Floats* values) const {
    Floats mean{};
    for (Index stem = 0; stem < kStems; ++stem) mean += masks[stem] * values[stem];
    for (Index stem = 0; stem < kStems; ++stem) values[stem] -= mean;
  }

  Floats high_mask(Index stem, Index channel) const {
    return channel == 0 ? masks[stem] : masks[stem] * (1 + factors[kStems + stem]);
  }

  /// From the slopes of the weights, which it uses up, to those of the logits.
  void differentiate(Floats* slopes, float* out) const {
    for (Index term = 1; term < kTerms; ++term) centre(slopes + term * kStems);
    for (Index logit = kStems; logit < kLogits; ++logit)
      slopes[logit % kStems] += slopes[logit] * factors[logit];
    centre(slopes);
    for (Index logit = 0; logit < kLogits; ++logit) slopes[logit] *= masks[logit % kStems];
    for (Index first = 0; first < kLogits; first += kLanes) {
      transpose(slopes + first);
      for (Index lane = 0; lane < kLanes; ++lane) store(out + lane * kLogits + first, slopes[first + lane]);
    }
  }
};

inline void filter(const Weights& weights, const Terms& terms, Index stem, float* out) {
  Complex sum{};
  for (Index term = 0; term < kTerms; ++term) {
    const Floats factor = weights.factors[term * kStems + stem];
    sum = sum + Complex{factor * terms.of[term].real, factor * terms.of[term].imaginary};
  }
  const auto [first, second] = zipped(sum.real * weights.masks[stem], sum.imaginary * weights.masks[stem]);
  store(out, first);
  store(out + kLanes, second);
}

template <class Body>
void for_each_place(Index examples, Index frames, const Body& body) {
#pragma omp parallel for
  for (Index line = 0; line < examples * frames; ++line) {
    for (Index row = 0; row < kRows; row += kLanes) body(Place{frames, line / frames, line % frames, row});
  }
}

}  // namespace

/// Adds to `high`, which is [example, stem, channel, frame].
extern "C" void filters_forward(Index examples, Index frames, const float* logits, const float* mixture,
                                const float* power, const float* cross, float* low, float* high) {
  for_each_place(examples, frames, [=](const Place& place) {
    const Weights weights(logits + place.logits());
    for (Index channel = 0; channel < kChannels; ++channel) {
      if (place.row < kLinearRows) {
        const Terms terms(mixture, place, channel);
        for (Index stem = 0; stem < kStems; ++stem) {
          filter(weights, terms, stem, low + place.linear(place.in_stems(stem, channel)));
        }
        continue;
      }
      const Floats whole = load(power + place.pooled(place.in_mixture(channel)));
      for (Index stem = 0; stem < kStems; ++stem) {
        const Index line = place.in_stems(stem, channel);
        const Floats mask = weights.high_mask(stem, channel);
        high[line] += total(mask * (mask * whole - 2 * load(cross + place.pooled(line))));
      }
    }
  });
}

/// `high_slopes` is [example, stem].
extern "C" void filters_backward(Index examples, Index frames, const float* logits, const float* mixture,
                                 const float* power, const float* cross, const float* low_slopes,
                                 const float* high_slopes, float* logit_slopes) {
  for_each_place(examples, frames, [=](const Place& place) {
    const Weights weights(logits + place.logits());
    Floats slopes[kLogits] = {};
    for (Index channel = 0; channel < kChannels; ++channel) {
      if (place.row < kLinearRows) {
        const Terms terms(mixture, place, channel);
        for (Index stem = 0; stem < kStems; ++stem) {
          const Complex slope = load_complex(low_slopes + place.linear(place.in_stems(stem, channel)));
          for (Index term = 0; term < kTerms; ++term) {
            slopes[term * kStems + stem] +=
                slope.real * terms.of[term].real + slope.imaginary * terms.of[term].imaginary;
          }
        }
        continue;
      }
      const Floats whole = load(power + place.pooled(place.in_mixture(channel)));
      for (Index stem = 0; stem < kStems; ++stem) {
        const Floats shared = load(cross + place.pooled(place.in_stems(stem, channel)));
        const Floats slope = 2 * high_slopes[place.example * kStems + stem] *
                             (weights.high_mask(stem, channel) * whole - shared);
        slopes[stem] += slope;
        if (channel == 1) slopes[kStems + stem] = slope;
      }
    }
    weights.differentiate(slopes, logit_slopes + place.logits());
  });
}

}  // namespace unbraid::training
