#include "dsp/os/writeback.h"

#include <fcntl.h>
#include <unistd.h>

namespace unbraid {

void start_writeback([[maybe_unused]] const std::filesystem::path& file) {
#ifdef SYNC_FILE_RANGE_WRITE
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
  close(descriptor);
#endif
}

}  // namespace unbraid
