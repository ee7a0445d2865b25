#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <type_traits>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid {

/// A queue between one writing and one reading thread. After construction it never allocates, locks or waits.
template <class Item>
  requires std::is_trivially_copyable_v<Item>
class Ring {  // NOLINT(clang-analyzer-optin.performance.Padding): the padding parts the two threads
 public:
  explicit Ring(Index capacity) : items_(capacity) {}

  Index capacity() const { return std::ssize(items_); }
  Index readable() const { return written_.load() - read_.load(); }
  Index writable() const { return capacity() - readable(); }

  /// Writer only. Adds all of `items`, or nothing if they do not fit.
  bool push(std::span<const Item> items) {
    const Index count = std::ssize(items);
    if (count > writable()) return false;
    const Index start = written_.load() % capacity();
    const Index before_wrap = std::min(count, capacity() - start);
    std::copy_n(items.begin(), before_wrap, items_.begin() + start);
    std::copy(items.begin() + before_wrap, items.end(), items_.begin());
    written_ += count;
    return true;
  }

  /// Reader only. Fills all of `items`, or takes nothing if too few are waiting.
  bool pop(std::span<Item> items) {
    const Index count = std::ssize(items);
    if (count > readable()) return false;
    const Index start = read_.load() % capacity();
    const Index before_wrap = std::min(count, capacity() - start);
    std::copy_n(items_.begin() + start, before_wrap, items.begin());
    std::copy_n(items_.begin(), count - before_wrap, items.begin() + before_wrap);
    read_ += count;
    return true;
  }

  /// Reader only. Drops up to `count` items.
  void skip(Index count) { read_ += std::min(count, readable()); }

 private:
  std::vector<Item> items_;
  // Totals since construction, on separate cache lines.
  alignas(64) std::atomic<Index> written_ = 0;
  alignas(64) std::atomic<Index> read_ = 0;
};

}  // namespace unbraid
