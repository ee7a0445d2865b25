#include "dsp/io/audio_writer.h"

#include "dsp/io/writers.h"

namespace unbraid {

std::unique_ptr<AudioWriter> open_writer(File& file, WriterSetup setup) {
  file.resize(0);
  fit_tags(setup.tags, setup.encoding.format);
  const auto open =
      is_lossy(setup.encoding.format) || setup.picture ? open_lossy_writer : open_lossless_writer;
  return open(file, std::move(setup));
}

}  // namespace unbraid
