#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace unbraid {

/// Treats denormal floats as zero on this thread while it lives. They are slow, and threads that differed in
/// this setting would give different results.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(read()) { write(saved_ | kFlushBits); }
  ~FlushDenormals() { write(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kFlushBits = 0x8040;  // MXCSR: FTZ and DAZ
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kFlushBits = 1 << 24;  // FPCR: FZ
  static std::uint64_t read() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void write(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
  static constexpr std::uint64_t kFlushBits = 0;
  static std::uint64_t read() { return 0; }
  static void write(std::uint64_t /*bits*/) {}
#endif

  std::uint64_t saved_;
};

}  // namespace unbraid
