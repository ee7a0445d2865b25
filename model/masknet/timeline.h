#pragma once

#include "model/masknet/blocks.h"

namespace unbraid::masknet {

/// Everything in the network that looks along time goes through this, so that one description of the layers
/// serves both a whole chunk and a live stream. Tensors are [frames, rows, channels].
///
/// A live timeline takes one frame a pass. It remembers the past for each call in the pass, by the order of
/// the calls, and each 3x3 layer answers one frame late.
class Timeline {
 public:
  enum class Mode { whole_chunk, live };

  Timeline(Mode mode, Workspace& workspace) : mode_(mode), workspace_(workspace) {}

  bool is_live() const { return mode_ == Mode::live; }
  Workspace& workspace() const { return workspace_; }

  void begin_pass() { next_memory_ = 0; }

  /// A 3x3 convolution and a ReLU.
  Tensor convolve(const SquareLayer& layer, ConstTensorView in);

  /// `in`, lined up with what has been through `layers` 3x3 layers since.
  ConstTensorView after_layers(ConstTensorView in, Index layers);

  /// The state for an LstmPass along time.
  MatrixView lstm_state(const Lstm& lstm, Index sequences);

  /// When live: the latest `frames` frames that this call was given, oldest first.
  ConstTensorView recent(ConstTensorView frame, Index frames);

 private:
  TensorView memory(Index height, Index width, Index channels);

  Mode mode_;
  Workspace& workspace_;
  std::vector<Tensor> memories_;
  std::size_t next_memory_ = 0;
};

}  // namespace unbraid::masknet
