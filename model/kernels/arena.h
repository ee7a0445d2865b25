#pragma once

#include <memory>
#include <vector>

#include "dsp/base/index.h"
#include "dsp/os/pages.h"

namespace unbraid {

/// Lends floats at the lowest free address, so that the memory it touches stays near the most that is ever on
/// loan at once. It gives nothing back to the system until it is destroyed.
class Arena {
 public:
  struct Return {
    Arena* arena;
    void operator()(float* floats) const;
  };
  using Loan = std::unique_ptr<float, Return>;

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Aligned to a cache line. One more line follows, which a kernel may read but not use.
  Loan borrow(Index floats);

 private:
  struct Range {
    float* begin;
    float* end;
  };
  struct Region {
    Pages pages;
    Index floats;
    std::vector<Range> on_loan;  // by address
  };

  std::vector<Region> regions_;
};

}  // namespace unbraid
