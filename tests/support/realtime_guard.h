#pragma once

// Linking unbraid::realtime_guard puts counters in front of the C library's allocator and locks.

namespace unbraid::test {

/// Counts what the calling thread does, while this lives, that an audio callback must not: taking or freeing
/// memory, locking, waiting, and reading or writing a file.
class RealtimeGuard {
 public:
  RealtimeGuard();
  RealtimeGuard(const RealtimeGuard&) = delete;
  RealtimeGuard& operator=(const RealtimeGuard&) = delete;

  /// False under a sanitizer, which needs the same functions for itself. Then nothing is counted.
  static bool works();

  long violations() const;

 private:
  long before_;
};

}  // namespace unbraid::test
