#include "dsp/os/writeback.h"

namespace unbraid {

/// Windows starts within a second by itself.
void start_writeback(const std::filesystem::path& /*file*/) {}

}  // namespace unbraid
