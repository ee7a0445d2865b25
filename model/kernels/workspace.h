#pragma once

#include <list>
#include <memory>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/os/pages.h"
#include "dsp/signal/fft.h"
#include "model/kernels/tensor.h"

namespace unbraid {

/// A dense tensor on loan from a Workspace, to which it returns. Its values start out unspecified.
class Tensor : public TensorView {
 public:
  Tensor() = default;

  /// [height * width, channels].
  MatrixView pixels() const { return {data, height * width, channels, channels}; }

 private:
  friend class Workspace;
  struct Return {
    void operator()(bool* on_loan) const { *on_loan = false; }
  };

  Tensor(TensorView view, bool* on_loan) : TensorView(view), loan_(on_loan) {}

  std::unique_ptr<bool, Return> loan_;
};

/// The threads and the memory of one job. Memory is kept when it is returned, so a job that repeats its
/// shapes stops allocating. One thread uses it at a time, and it outlives its tensors.
class Workspace {
 public:
  explicit Workspace(Workers workers = {});

  const Workers& workers() const { return workers_; }

  /// A kernel may read, but not use, up to one panel of values past the end.
  Tensor tensor(Index height, Index width, Index channels);
  Tensor matrix(Index rows, Index columns) { return tensor(1, rows, columns); }

  RealFft& fft(Index size);

  /// Runs tasks [0, count) in parallel. Each gets a workspace of its thread's own, whose loops are serial.
  void for_each(Index count, FunctionRef<void(Index task, Workspace& local)> task);

  /// The workspace that belongs to a slot of `workers()`.
  Workspace& local(int slot) { return locals_.empty() ? *this : locals_[slot]; }

 private:
  struct Block {
    Pages memory;
    Index floats = 0;
    bool on_loan = false;
  };

  Block& free_block(Index floats);

  Workers workers_;
  std::list<Block> blocks_;
  std::list<RealFft> ffts_;
  std::vector<Workspace> locals_;
};

}  // namespace unbraid
