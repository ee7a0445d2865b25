#include "model/masknet/timeline.h"

namespace unbraid::masknet {

TensorView Timeline::memory(Index height, Index width, Index channels) {
  if (next_memory_ == memories_.size())
    zero_rows(memories_.emplace_back(workspace_.tensor(height, width, channels)).pixels());
  return memories_[next_memory_++];
}

ConstTensorView Timeline::recent(ConstTensorView frame, Index frames) {
  const TensorView past = memory(frames, frame.width, frame.channels);
  for (Index age = 1; age < frames; ++age) copy_rows(past.row(age), past.row(age - 1));
  copy_rows(frame.row(0), past.row(frames - 1));
  return past;
}

Tensor Timeline::convolve(const SquareLayer& layer, ConstTensorView in) {
  if (!is_live()) return layer.tiled.same(in, {Activation::relu}, workspace_);
  const ConstTensorView window = recent(in, 3);
  Tensor out = workspace_.tensor(1, in.width, layer.direct.outputs());
  layer.direct.run(window, {0, 1}, out, {Activation::relu}, workspace_);
  return out;
}

ConstTensorView Timeline::after_layers(ConstTensorView in, Index layers) {
  return is_live() ? recent(in, layers + 1).row_range(0, 1) : in;
}

MatrixView Timeline::lstm_state(const Lstm& lstm, Index sequences) {
  return is_live() ? memory(1, sequences, lstm.state_size()).row(0) : MatrixView();
}

}  // namespace unbraid::masknet
