#pragma once

#include <cstddef>
#include <memory>

namespace unbraid {

struct FreePages {
  std::size_t bytes = 0;
  void operator()(void* pages) const;
};

using Pages = std::unique_ptr<void, FreePages>;

/// Zeroed memory straight from the system, which gets it back when it is freed. Large blocks ask for huge
/// pages: a column of a spectrogram touches one small page for each value.
Pages allocate_pages(std::size_t bytes);

}  // namespace unbraid
