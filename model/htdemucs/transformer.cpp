#include "model/htdemucs/transformer.h"

#include <array>

#include "dsp/base/text.h"
#include "model/htdemucs/positions.h"
#include "model/kernels/attention.h"
#include "model/weights/filter_edits.h"

namespace unbraid::htdemucs {
namespace {

bool attends_across(const Config& config, Index layer) {
  return (layer % 2 == 0) == config.cross_first;
}

/// Of queries (0), keys (1) and values (2), those in `parts`, behind the LayerNorm `norm`.
Filter projection(const Weights& attention, std::span<const Index> parts, const Weights& norm, Index width) {
  const Filter all{.outputs = 3 * width,
                   .size = {1, 1},
                   .inputs = width,
                   .weights = attention.values("in_proj_weight", {3 * width, width}),
                   .bias = attention.values("in_proj_bias", {3 * width})};
  return fold_input_scale(output_runs(all, parts, width), norm.channel_scale(width));
}

Filter scaled_by(const Filter& filter, const Weights& layer_scale) {
  return fold_scale(filter,
                    {layer_scale.values("scale", {filter.outputs}), std::vector<float>(filter.outputs)});
}

}  // namespace

TransformerBranch::Layer TransformerBranch::read_layer(const Weights& own, const Weights& other, Index width,
                                                       bool crosses) {
  const std::string_view attention = crosses ? "cross_attn" : "self_attn";
  const Weights& reader = crosses ? other : own;  // of this branch's keys and values
  const Filter queries = projection(own / attention, std::array<Index, 1>{0}, own / "norm1", width);
  const Filter offers = projection(reader / attention, std::array<Index, 2>{1, 2},
                                   reader / (crosses ? "norm2" : "norm1"), width);
  const Index hidden = own.rows_of("linear1.weight");
  const ChannelScale hidden_norm = (own / (crosses ? "norm3" : "norm2")).channel_scale(width);
  return {.project = linear_of(own, stack_outputs(queries, offers)),
          .merge_heads = linear_of(
              own, scaled_by((own / attention / "out_proj").filter({width, width}), own / "gamma_1")),
          .expand = linear_of(own, fold_input_scale((own / "linear1").filter({hidden, width}), hidden_norm)),
          .contract = linear_of(own, scaled_by((own / "linear2").filter({width, hidden}), own / "gamma_2")),
          .norm = (own / "norm_out").channel_scale(width)};
}

TransformerBranch::TransformerBranch(const Weights& network, const Config& config, Branch branch)
    : width_(config.width()) {
  const std::string_view suffix = branch == Branch::spectrum ? "" : "_t";
  const std::string_view other_suffix = branch == Branch::spectrum ? "_t" : "";
  const Weights weights = network / "crosstransformer";
  if (config.bottom_channels > 0) {
    const Index channels = config.channels_at(config.depth - 1);
    widen_ =
        linear_of(network, (network / concat("channel_upsampler", suffix)).filter({width_, channels, 1}));
    narrow_ =
        linear_of(network, (network / concat("channel_downsampler", suffix)).filter({channels, width_, 1}));
  }
  first_norm_ = (weights / concat("norm_in", suffix)).channel_scale(width_);
  positions_ = positions_of(config, branch);
  for (Index layer = 0; layer < config.layers; ++layer) {
    layers_.push_back(read_layer(weights / concat("layers", suffix) / layer,
                                 weights / concat("layers", other_suffix) / layer, width_,
                                 attends_across(config, layer)));
  }
}

Tensor TransformerBranch::enter(const Tensor& encoded, Workspace& workspace) const {
  Tensor tokens = workspace.tensor(encoded.height, encoded.width, width_);
  for_each_row_block(tokens.pixels().rows, workspace, [&](Index first, Index count, Workspace& local) {
    const MatrixView in = encoded.pixels().row_range(first, count);
    const MatrixView out = tokens.pixels().row_range(first, count);
    if (widen_) widen_->apply(in, Activation::none, out, local);
    standardise_rows(widen_ ? out : in, out);
    transform_rows(out, first_norm_.affine(), out);
    activate(Activation::none, out, {&positions_[first * width_], count, width_, width_}, out);
  });
  return tokens;
}

Tensor TransformerBranch::project(Index layer, const Tensor& tokens, Workspace& workspace) const {
  // The extra panel keeps rows out of each other's cache sets.
  Tensor projected = workspace.matrix(tokens.pixels().rows, 3 * width_ + kPanel);
  for_each_row_block(projected.width, workspace, [&](Index first, Index count, Workspace& local) {
    const ScratchRows standard(count, width_, local);
    standardise_rows(tokens.pixels().row_range(first, count), standard);
    const MatrixView out = projected.pixels().row_range(first, count).column_range(0, 3 * width_);
    layers_[layer].project.apply(standard, Activation::none, out, local);
  });
  return projected;
}

void TransformerBranch::update(Index layer, ConstMatrixView attended, const Tensor& tokens,
                               Workspace& workspace) const {
  const Layer& weights = layers_[layer];
  for_each_row_block(attended.rows, workspace, [&](Index first, Index count, Workspace& local) {
    const MatrixView rows = tokens.pixels().row_range(first, count);
    const ScratchRows standard(count, width_, local);
    const ScratchRows hidden(count, weights.expand.outputs(), local);
    weights.merge_heads.add_to(attended.row_range(first, count), rows, local);
    standardise_rows(rows, standard);
    weights.expand.apply(standard, Activation::gelu, hidden, local);
    weights.contract.add_to(hidden, rows, local);
  });
  const GroupNorm norm(tokens, weights.norm, workspace);
  for_each_row_block(attended.rows, workspace, [&](Index first, Index count, Workspace&) {
    const MatrixView rows = tokens.pixels().row_range(first, count);
    transform_rows(rows, norm.affine(), rows);
  });
}

void TransformerBranch::leave(const Tensor& tokens, const Tensor& encoded, Workspace& workspace) const {
  for_each_row_block(tokens.pixels().rows, workspace, [&](Index first, Index count, Workspace& local) {
    const MatrixView in = tokens.pixels().row_range(first, count);
    const MatrixView out = encoded.pixels().row_range(first, count);
    if (narrow_) return narrow_->add_to(in, out, local);
    activate(Activation::none, in, out, out);
  });
}

Transformer::Transformer(const Weights& network, const Config& config)
    : config_(config),
      precision_(network.precision()),
      spectrum_(network, config, Branch::spectrum),
      waveform_(network, config, Branch::waveform) {}

void Transformer::apply(const Tensor& spectrum, const Tensor& waveform, Workspace& workspace) const {
  const Index width = config_.width();
  const auto attended = [&](const Tensor& asking, const Tensor& offering) {
    const TensorView queries = asking.channel_range(0, width);
    attend({.queries = queries,
            .keys = offering.channel_range(width, width),
            .values = offering.channel_range(2 * width, width),
            .heads = config_.heads,
            .precision = precision_},
           queries, workspace);
    return queries.row(0);
  };

  const Tensor spectrum_tokens = spectrum_.enter(spectrum, workspace);
  const Tensor waveform_tokens = waveform_.enter(waveform, workspace);
  for (Index layer = 0; layer < config_.layers; ++layer) {
    const Tensor of_spectrum = spectrum_.project(layer, spectrum_tokens, workspace);
    const Tensor of_waveform = waveform_.project(layer, waveform_tokens, workspace);
    workspace.end_stage("linear layers");
    const bool across = attends_across(config_, layer);
    const MatrixView for_spectrum = attended(of_spectrum, across ? of_waveform : of_spectrum);
    const MatrixView for_waveform = attended(of_waveform, across ? of_spectrum : of_waveform);
    workspace.end_stage("attention");
    spectrum_.update(layer, for_spectrum, spectrum_tokens, workspace);
    waveform_.update(layer, for_waveform, waveform_tokens, workspace);
  }
  spectrum_.leave(spectrum_tokens, spectrum, workspace);
  waveform_.leave(waveform_tokens, waveform, workspace);
  workspace.end_stage("linear layers");
}

}  // namespace unbraid::htdemucs
