#pragma once

#include "dsp/base/function_ref.h"
#include "dsp/base/thread_pool.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Reads all of `source` on the calling thread, and hands each block in order to `take`, which may change it.
/// With threads to spare `take` runs on one of its own, so that encoding overlaps separation. A failure on
/// either side ends both, and is thrown here.
void pump_blocks(AudioSource& source, const Workers& workers, FunctionRef<void(AudioView block)> take,
                 FunctionRef<void(double fraction)> on_progress);

}  // namespace unbraid
