#include "app/engine/export/block_pump.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "dsp/base/error.h"

namespace unbraid {
namespace {

constexpr Frame kPumpBlock = 1 << 15;
// A separator gives its samples in bursts of one chunk, and these hold such a burst at 44.1 kHz.
constexpr Index kBlocksInFlight = 12;

/// A count that one thread raises and another waits for.
class Tally {
 public:
  void raise() {
    const std::lock_guard lock(mutex_);
    ++count_;
    raised_.notify_one();
  }

  /// False if a stop is requested.
  bool wait_for(Index count, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return raised_.wait(lock, stop, [&] { return count_ >= count; }) && !stop.stop_requested();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any raised_;
  Index count_ = 0;
};

}  // namespace

void pump_blocks(AudioSource& source, const Workers& workers, FunctionRef<void(AudioView block)> take,
                 FunctionRef<void(double fraction)> on_progress) {
  const AudioShape shape = source.shape();
  const Index blocks = ceil_div(shape.frames, kPumpBlock);
  const bool overlapped = workers.threads() > 1 && blocks > 1;
  std::vector<AudioBuffer> ring(overlapped ? kBlocksInFlight : 1);
  const auto buffer_of = [&](Index block) -> AudioBuffer& { return ring[block % std::ssize(ring)]; };
  const auto fill = [&](Index block) {
    throw_if_stopped(workers.stop);
    const Frame start = block * kPumpBlock;
    source.read(start, buffer_of(block).reshape(shape.channels, std::min(kPumpBlock, shape.frames - start)));
    on_progress(static_cast<double>(block + 1) / static_cast<double>(blocks));
  };
  if (!overlapped) {
    for (Index block = 0; block < blocks; ++block) {
      fill(block);
      take(buffer_of(block));
    }
    return;
  }

  Tally filled;
  Tally taken;
  std::exception_ptr failure;
  std::stop_source taker_failed;
  std::jthread taker([&](const std::stop_token& abandoned) {
    try {
      for (Index block = 0; block < blocks && filled.wait_for(block + 1, abandoned); ++block) {
        throw_if_stopped(workers.stop);
        take(buffer_of(block));
        taken.raise();
      }
    } catch (...) {
      failure = std::current_exception();
      taker_failed.request_stop();
    }
  });
  for (Index block = 0; block < blocks; ++block) {
    if (!taken.wait_for(block + 1 - kBlocksInFlight, taker_failed.get_token())) break;
    fill(block);
    filled.raise();
  }
  taker.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace unbraid
