#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string_view>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/signal/fft.h"
#include "model/kernels/arena.h"
#include "model/kernels/tensor.h"

namespace unbraid {

/// A dense tensor on loan from a Workspace, to which it returns. Its values start out unspecified.
class Tensor : public TensorView {
 public:
  Tensor() = default;
  Tensor(Arena::Loan loan, Index rows, Index columns, Index depth)
      : TensorView(dense(loan.get(), rows, columns, depth)), loan_(std::move(loan)) {}

  /// [height * width, channels].
  MatrixView pixels() const { return {data, height * width, channels, channels}; }

 private:
  Arena::Loan loan_;
};

/// The threads and the memory of one job. A job that repeats its shapes stops allocating.
/// One thread uses it at a time, and it outlives its tensors.
class Workspace {
 public:
  explicit Workspace(Workers workers = {});

  const Workers& workers() const { return workers_; }

  Tensor tensor(Index height, Index width, Index channels);
  Tensor matrix(Index rows, Index columns) { return tensor(1, rows, columns); }

  RealFft& fft(Index size);

  /// Runs tasks [0, count) in parallel. Each gets a workspace of its thread's own, whose loops are serial.
  void for_each(Index count, FunctionRef<void(Index task, Workspace& local)> task);

  /// The workspace that belongs to a slot of `workers()`.
  Workspace& local(int slot) { return locals_.empty() ? *this : *locals_[slot]; }

  /// For benchmarks: told of each stage of a network as it ends, with the operations that kernels counted.
  std::function<void(std::string_view stage, double operations)> on_stage;
  void count_operations(Index multiply_adds) { operations_ += 2 * multiply_adds; }
  void end_stage(std::string_view stage);

 private:
  Workers workers_;
  Arena arena_;
  std::list<RealFft> ffts_;
  std::vector<std::unique_ptr<Workspace>> locals_;
  Index operations_ = 0;
};

}  // namespace unbraid
