#include "dsp/os/pages.h"

#include <sys/mman.h>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

void FreePages::operator()(void* pages) const {
  munmap(pages, bytes);
}

Pages allocate_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw Error(concat("out of memory: ", bytes >> 20, " MB more were needed"));
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 << 20;
  if (bytes >= kHugePage) madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return Pages(pages, {bytes});
}

}  // namespace unbraid
