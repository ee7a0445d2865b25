#include "model/htdemucs/encoder.h"

namespace unbraid::htdemucs {

EncoderLevel::EncoderLevel(const Weights& network, const Config& config, Branch branch, Index level)
    : EncoderLevel(network / (branch == Branch::spectrum ? "encoder" : "tencoder") / level, config, branch,
                   level == 0 ? planes_of(branch) : config.channels_at(level - 1),
                   config.channels_at(level)) {
  if (branch != Branch::spectrum || level > 0 || config.embedding_gain == 0) return;
  embedding_ = network.values("freq_emb.embedding.weight", {config.bins() / kStride, config.channels});
  for (float& value : embedding_) value *= static_cast<float>(config.embedding_gain);
}

EncoderLevel::EncoderLevel(const Weights& weights, const Config& config, Branch branch, Index inputs,
                           Index channels)
    : branch_(branch),
      shorten_(weights.convolution(
          (weights / "conv").filter(weight_shape(branch, channels, inputs, along(branch, kTaps, 1))),
          {.stride = along(branch, kStride, 1)})),
      residual_(weights / "dconv", channels, (config.dconv_mode & 1) != 0 ? config.dconv_depth : 0),
      rewrite_(weights.convolution(
          (weights / "rewrite").filter(weight_shape(branch, 2 * channels, channels, {1, 1})))) {}

Tensor EncoderLevel::apply(ConstTensorView in, Workspace& workspace) const {
  const Extent stride = shorten_.stride();
  const Extent padding = along(branch_, kPadding, 0);
  const Index channels = shorten_.outputs();
  Tensor out = workspace.tensor(ceil_div(in.height, stride.y), ceil_div(in.width, stride.x), channels);

  for_each_signal(out.height, workspace, [&](Index y, Workspace& of_signal) {
    const Tensor signal = of_signal.matrix(out.width, channels);
    for_each_stretch(out.width, of_signal, [&](Stretch stretch, Workspace& local) {
      const Extent pad{padding.y - y * stride.y, padding.x - stretch.first * stride.x};
      shorten_.run(in, pad, stretch.of(signal), {Activation::gelu}, local);
    });
    residual_.apply(signal, of_signal);
    const float* const embedding = embedding_.empty() ? nullptr : &embedding_[y * channels];
    for_each_stretch(out.width, of_signal, [&](Stretch stretch, Workspace& local) {
      const ConstTensorView at_every_step{embedding, 1, stretch.count, channels, 0, 0};
      rewrite_.run(stretch.of(signal), {}, stretch.of(out.row_range(y, 1)), {Activation::glu, at_every_step},
                   local);
    });
  });
  return out;
}

}  // namespace unbraid::htdemucs
