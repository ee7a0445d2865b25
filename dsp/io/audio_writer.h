#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/io/audio_format.h"
#include "dsp/io/tags.h"
#include "dsp/os/file.h"

namespace unbraid {

/// A video whose picture and subtitles go into a file beside its new audio.
struct PictureSource {
  std::filesystem::path file;
  VideoContainer container;
  // As in the SourceFormat of the audio that was decoded.
  std::optional<int> track;
  std::optional<double> start_seconds;
};

/// Tells one video's picture and subtitles from another's. Both parts are 16 hexadecimal digits.
struct PictureHash {
  std::string packets;  // of the picture; a copy in the same kind of container has the same
  std::string showing;  // their times, the picture's shape and rotation, the subtitles and the chapters
};

/// It reads the whole file.
PictureHash picture_hash(const std::filesystem::path& video, const std::stop_token& stop = {});

struct WriterSetup {
  /// Its depth, and the shape's rate, are ones that the format can hold.
  Encoding encoding;
  /// Mono or stereo; for NI Stems, the mix and then four stems, all stereo.
  AudioShape shape;
  Tags tags;  // less what fit_tags() drops
  /// Files that will be played together need different seeds, or their dither adds up in phase.
  std::uint32_t dither_seed = 0;
  std::vector<std::string> stem_titles;  // for NI Stems
  std::optional<PictureSource> picture;
  Workers workers;
};

/// Encodes one file. The same samples give the same bytes, however the writes are cut. In a lossless integer
/// format, samples beyond full scale are clamped.
class AudioWriter {
 public:
  virtual ~AudioWriter() = default;

  virtual void write(ConstAudioView audio) = 0;
  /// Completes and tags the file. Without this call, the file is of no use.
  virtual void finish() = 0;
};

/// Starts `file` afresh. It must outlive the writer.
std::unique_ptr<AudioWriter> open_writer(File& file, WriterSetup setup);

}  // namespace unbraid
