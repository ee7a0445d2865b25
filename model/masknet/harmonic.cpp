#include "model/masknet/harmonic.h"

#include <algorithm>
#include <cmath>

#include "model/masknet/blocks.h"
#include "model/masknet/spectrum.h"

namespace unbraid::masknet {
namespace {

constexpr Index kPitches = 160;

/// For each pitch, a bell on each of its harmonics, together summing to one.
std::vector<float> harmonic_combs() {
  std::vector<float> combs;
  for (Index index = 0; index < kPitches; ++index) {
    const double pitch =
        70 * std::pow(10, static_cast<double>(index) / (kPitches - 1)) * kWindow / kRate;  // in bins
    std::array<double, kLinearRows> comb{};
    double total = 0;
    for (int bin = 0; bin < kLinearRows; ++bin) {
      const double harmonic = std::max(std::nearbyint(bin / pitch), 1.0);
      const double distance = (bin - harmonic * pitch) / (0.8 + 0.005 * bin);
      total += comb[bin] = std::exp(-0.5 * distance * distance) / std::sqrt(harmonic);
    }
    for (const double value : comb) combs.push_back(static_cast<float>(value / total));
  }
  return combs;
}

std::vector<float> scatter_for(const std::vector<float>& combs) {
  std::vector<float> scatter;
  for (Index bin = 0; bin < kLinearRows; ++bin) {
    float total = 0;
    for (Index pitch = 0; pitch < kPitches; ++pitch) total += combs[pitch * kLinearRows + bin];
    for (Index pitch = 0; pitch < kPitches; ++pitch)
      scatter.push_back(combs[pitch * kLinearRows + bin] / std::max(total, 0.05F));
  }
  return scatter;
}

/// matrix * rows, with its columns rounded up to whole panels.
Tensor mix_rows(const std::vector<float>& matrix, ConstMatrixView rows, Workspace& workspace) {
  Tensor mixed = workspace.matrix(std::ssize(matrix) / rows.rows, round_up(rows.columns, kPanel));
  multiply_floats({matrix.data(), mixed.width, rows.rows, rows.rows}, FloatPanels::of(rows), mixed.pixels());
  return mixed;
}

}  // namespace

Harmonic::Harmonic(const Weights& weights, Index channels)
    : gather_(harmonic_combs()),
      scatter_(scatter_for(gather_)),
      norm_((weights / "body.0").batch_norm(channels)),
      first_(square_layer(weights / "body.1", channels, channels)),
      second_(square_layer(weights / "body.2", channels, channels)),
      out_((weights / "out").filter({channels, channels, 1, 1})) {}

void Harmonic::apply(TensorView x, Timeline& timeline) const {
  Workspace& workspace = timeline.workspace();
  Tensor pitches = workspace.tensor(x.height, kPitches, x.channels);
  workspace.for_each(x.height, [&](Index t, Workspace& local) {
    const Tensor gathered = mix_rows(gather_, x.row(t).row_range(0, kLinearRows), local);
    transform_rows(gathered.pixels().column_range(0, x.channels), norm_.affine(), pitches.row(t));
  });
  pitches = timeline.convolve(first_, pitches);
  pitches = timeline.convolve(second_, pitches);
  const ConstTensorView skip = timeline.after_layers(x, kSquareLayers);
  workspace.for_each(x.height, [&](Index t, Workspace& local) {
    const Tensor scattered =
        mix_rows(scatter_, out_.same(pitches.row_range(t, 1), {}, local).pixels(), local);
    if (skip.data != x.data) copy_rows(skip.row(t), x.row(t));
    const MatrixView low = x.row(t).row_range(0, kLinearRows);
    activate(Activation::none, scattered.pixels(), low, low);
  });
}

}  // namespace unbraid::masknet
