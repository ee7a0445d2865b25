#include "model/layers/band_layers.h"

#include "dsp/base/text.h"
#include "model/layers/rms_norm.h"
#include "model/weights/filter_edits.h"

namespace unbraid {
namespace {

/// A task keeps to one band, so that its weights are read from memory once. The widest, which are the
/// highest, go first.
void for_each_band_block(Index bands, Index columns, Workspace& workspace,
                         FunctionRef<void(Index band, Index first, Index count, Workspace& local)> block) {
  workspace.for_each(bands, [&](Index task, Workspace& local) {
    for_each_row_block(columns, local, [&](Index first, Index count, Workspace&) {
      block(bands - 1 - task, first, count, local);
    });
  });
}

/// In the file the layers are numbered 0, 2, 4 and so on, with the activations between.
std::vector<Linear> perceptron_of(const Weights& weights, Index inputs, Index outputs) {
  std::vector<Linear> layers;
  for (Index number = 0;; number += 2) {
    const bool is_last = !weights.has(concat(number + 2, ".weight"));
    const Index width = is_last ? outputs : (weights / number).rows_of("weight");
    layers.push_back(linear_of(weights, (weights / number).filter({width, inputs})));
    if (is_last) return layers;
    inputs = width;
  }
}

void run_perceptron(std::span<const Linear> layers, ConstMatrixView in, MatrixView out,
                    Workspace& workspace) {
  if (layers.size() == 1) return layers.front().apply(in, Activation::glu, out, workspace);
  const ScratchRows hidden(in.rows, layers.front().outputs(), workspace);
  layers.front().apply(in, Activation::tanh, hidden, workspace);
  run_perceptron(layers.subspan(1), hidden, out, workspace);
}

}  // namespace

BandSplit::BandSplit(const Weights& weights, std::vector<ColumnRun> bands) : bands_(std::move(bands)) {
  const Index width = weights.rows_of("to_features.0.1.weight");
  for (Index band = 0; band < std::ssize(bands_); ++band) {
    const Weights own = weights / "to_features" / band;
    layers_.push_back(
        linear_of(own, behind_rms_norm(own / 0, (own / 1).filter({width, bands_[band].count}))));
  }
}

Tensor BandSplit::apply(ConstMatrixView spectrum, Workspace& workspace) const {
  Tensor tokens = workspace.tensor(spectrum.rows, bands(), channels());
  for_each_band_block(bands(), spectrum.rows, workspace,
                      [&](Index band, Index first, Index count, Workspace& local) {
                        const ColumnRun run = bands_[band];
                        const ScratchRows normalised(count, run.count, local);
                        normalise_rows(spectrum.row_range(first, count).column_range(run.first, run.count),
                                       nullptr, normalised);
                        layers_[band].apply(normalised, Activation::none,
                                            tokens.transposed().row(band).row_range(first, count), local);
                      });
  return tokens;
}

BandMasks::BandMasks(const Weights& weights, std::span<const ColumnRun> bands, Index channels) {
  Index first = 0;
  for (const ColumnRun& band : bands) {
    layers_.push_back(
        perceptron_of(weights / "to_freqs" / std::ssize(layers_) / 0, channels, 2 * band.count));
    masks_.push_back({first, band.count});
    first += band.count;
  }
}

Tensor BandMasks::apply(ConstTensorView tokens, Workspace& workspace) const {
  Tensor masks = workspace.matrix(tokens.height, masks_.back().first + masks_.back().count);
  for_each_band_block(
      tokens.width, tokens.height, workspace, [&](Index band, Index first, Index count, Workspace& local) {
        const ScratchRows in(count, tokens.channels, local);
        copy_rows(tokens.transposed().row(band).row_range(first, count), in);
        const MatrixView out = masks.pixels().column_range(masks_[band].first, masks_[band].count);
        run_perceptron(layers_[band], in, out.row_range(first, count), local);
      });
  return masks;
}

}  // namespace unbraid
