#pragma once

#include <chrono>
#include <thread>

namespace unbraid::test {

/// Whether `condition` comes true. It waits long enough that only a fault, not a busy machine, gives false.
template <class Condition>
[[nodiscard]] bool eventually(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace unbraid::test
