#include "model/masknet/unet.h"

#include "model/masknet/blocks.h"
#include "model/masknet/features.h"
#include "model/masknet/filters.h"

namespace unbraid::masknet {
namespace {

constexpr Index kCoarseRows = kRows / kPool / kPool;
constexpr Index kLowRows = 32;  // of the middle level, up to 1,378 Hz

Index features_read(bool has_filters) {
  return has_filters ? kFeatures : 8;
}

std::vector<DualPathBlock> read_blocks(const Weights& weights, Index channels) {
  std::vector<DualPathBlock> blocks;
  for (Index block = 0; (weights / block).has("across.out.weight"); ++block)
    blocks.emplace_back(weights / block, channels);
  return blocks;
}

Tensor pool_rows(const Convolution& layer, ConstTensorView in, ConstTensorView added, Workspace& workspace) {
  Tensor out = workspace.tensor(in.height, in.width / kPool, layer.outputs());
  layer.run(in, {}, out, {Activation::relu, added}, workspace);
  return out;
}

Tensor spread_rows(const TransposedConvolution& layer, ConstTensorView in, ConstTensorView skip,
                   Workspace& workspace) {
  Tensor out = workspace.tensor(in.height, in.width * kPool, layer.outputs());
  layer.run(in, {}, out, {Activation::relu, skip}, workspace);
  return out;
}

}  // namespace

UNet::UNet(const Weights& weights)
    : UNet(weights, weights.rows_of("encode_fine.0.weight"), weights.rows_of("encode_middle.0.0.weight"),
           weights.rows_of("encode_coarse.0.weight")) {}

UNet::UNet(const Weights& weights, Index fine, Index middle, Index coarse)
    : has_filters_(weights.rows_of("decode_fine.1.weight") > kStems),
      encode_fine_(square_layer(weights / "encode_fine", features_read(has_filters_), fine)),
      harmonic_(weights / "harmonic", fine),
      down_to_middle_(down_layer(weights / "encode_middle.0", fine, middle)),
      encode_middle_(square_layer(weights / "encode_middle.1", middle, middle)),
      down_to_coarse_(down_layer(weights / "encode_coarse", middle, coarse)),
      position_(weights.values("position", {kCoarseRows, coarse})),
      blocks_(read_blocks(weights / "blocks", coarse)),
      up_to_middle_(up_layer(weights / "decode_coarse", coarse, middle)),
      low_blocks_(read_blocks(weights / "low_blocks", middle)),
      decode_middle_(square_layer(weights / "decode_middle.0", middle, middle)),
      up_to_fine_(up_layer(weights / "decode_middle.1", middle, fine)),
      decode_fine_(square_layer(weights / "decode_fine.0", fine, has_filters_ ? 2 * fine : fine)),
      to_logits_(
          (weights / "decode_fine.1")
              .filter({has_filters_ ? kTerms * kStems : kStems, decode_fine_.direct.outputs(), 1, 1})) {
  weights.check_all_used();
}

Tensor UNet::logits(ConstTensorView features, Timeline& timeline) const {
  const Tensor last = timeline.convolve(decode_fine_, trunk(features, timeline));
  return to_logits_.same(last, {}, timeline.workspace());
}

Tensor UNet::logits_of(ConstTensorView trunk, Index first, Index count, Workspace& workspace) const {
  const Tensor last = decode_fine_.tiled.rows(trunk, first, count, {Activation::relu}, workspace);
  return to_logits_.same(last, {}, workspace);
}

Tensor UNet::trunk(ConstTensorView features, Timeline& timeline) const {
  Workspace& workspace = timeline.workspace();
  const Tensor fine = timeline.convolve(encode_fine_, features.channel_range(0, features_read(has_filters_)));
  harmonic_.apply(fine, timeline);
  const Tensor middle = timeline.convolve(encode_middle_, pool_rows(down_to_middle_, fine, {}, workspace));

  const Index coarse = down_to_coarse_.outputs();
  const ConstTensorView position_in_each_frame{
      position_.data(), features.height, kCoarseRows, coarse, 0, coarse};
  Tensor x = pool_rows(down_to_coarse_, middle, position_in_each_frame, workspace);
  for (const DualPathBlock& block : blocks_) block.apply(x, timeline);

  x = spread_rows(up_to_middle_, x, middle, workspace);
  for (const DualPathBlock& block : low_blocks_) block.apply(x.column_range(0, kLowRows), timeline);
  x = timeline.convolve(decode_middle_, x);
  return spread_rows(up_to_fine_, x, timeline.after_layers(fine, 2), workspace);
}

}  // namespace unbraid::masknet
