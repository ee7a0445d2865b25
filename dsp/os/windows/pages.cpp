#include "dsp/os/pages.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/windows/win32.h"

namespace unbraid {

void FreePages::operator()(void* pages) const {
  VirtualFree(pages, 0, MEM_RELEASE);
}

// Windows keeps its large pages for programs with a privilege that users do not have.
Pages allocate_pages(std::size_t bytes) {
  void* pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (pages == nullptr) throw Error(concat("out of memory: ", bytes >> 20, " MB more were needed"));
  return Pages(pages, {bytes});
}

}  // namespace unbraid
