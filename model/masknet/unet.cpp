#include "model/masknet/unet.h"

#include "model/masknet/blocks.h"
#include "model/masknet/features.h"

namespace unbraid::masknet {
namespace {

constexpr Index kCoarseRows = kRows / kPool / kPool;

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
    : encode_fine_(square_layer(weights / "encode_fine", kFeatures, fine)),
      harmonic_(weights / "harmonic", fine),
      down_to_middle_(down_layer(weights / "encode_middle.0", fine, middle)),
      encode_middle_(square_layer(weights / "encode_middle.1", middle, middle)),
      down_to_coarse_(down_layer(weights / "encode_coarse", middle, coarse)),
      position_(weights.values("position", {kCoarseRows, coarse})),
      up_to_middle_(up_layer(weights / "decode_coarse", coarse, middle)),
      decode_middle_(square_layer(weights / "decode_middle.0", middle, middle)),
      up_to_fine_(up_layer(weights / "decode_middle.1", middle, fine)),
      decode_fine_(square_layer(weights / "decode_fine.0", fine, fine)),
      to_logits_((weights / "decode_fine.1").filter({kStems, fine, 1, 1})) {
  for (Index block = 0; (weights / "blocks" / block).has("across.out.weight"); ++block) {
    blocks_.emplace_back(weights / "blocks" / block, coarse);
  }
  weights.check_all_used();
}

Tensor UNet::logits(ConstTensorView features, Timeline& timeline) const {
  Workspace& workspace = timeline.workspace();
  timeline.begin_pass();
  const Tensor fine = timeline.convolve(encode_fine_, features);
  harmonic_.apply(fine, timeline);
  const Tensor middle = timeline.convolve(encode_middle_, pool_rows(down_to_middle_, fine, {}, workspace));

  const Index coarse = down_to_coarse_.outputs();
  const ConstTensorView position_in_each_frame{
      position_.data(), features.height, kCoarseRows, coarse, 0, coarse};
  Tensor x = pool_rows(down_to_coarse_, middle, position_in_each_frame, workspace);
  for (const DualPathBlock& block : blocks_) block.apply(x, timeline);

  x = timeline.convolve(decode_middle_, spread_rows(up_to_middle_, x, middle, workspace));
  x = spread_rows(up_to_fine_, x, timeline.after_layers(fine, 2), workspace);
  x = timeline.convolve(decode_fine_, x);
  return to_logits_.same(x, {}, workspace);
}

}  // namespace unbraid::masknet
