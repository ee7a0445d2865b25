#include <sndfile.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/file_cursor.h"
#include "dsp/io/quantise.h"
#include "dsp/io/recorder_chunks.h"
#include "dsp/io/writers.h"

namespace unbraid {
namespace {

static_assert(std::endian::native == std::endian::little);

FileCursor& cursor_at(void* opaque) {
  return *static_cast<FileCursor*>(opaque);
}

constexpr SF_VIRTUAL_IO kThroughCursor{
    [](void* opaque) { return cursor_at(opaque).size(); },
    [](sf_count_t offset, int whence, void* opaque) { return cursor_at(opaque).seek(offset, whence); },
    [](void* bytes, sf_count_t count, void* opaque) { return cursor_at(opaque).read(bytes, count); },
    [](const void* bytes, sf_count_t count, void* opaque) { return cursor_at(opaque).write(bytes, count); },
    [](void* opaque) { return cursor_at(opaque).position(); }};

int sndfile_format(const std::filesystem::path& file, const WriterSetup& setup) {
  const Encoding& encoding = setup.encoding;
  const int samples = encoding.depth == SampleDepth::int16   ? SF_FORMAT_PCM_16
                      : encoding.depth == SampleDepth::int24 ? SF_FORMAT_PCM_24
                                                             : SF_FORMAT_FLOAT;
  if (encoding.format == AudioFormat::flac) return SF_FORMAT_FLAC | samples;
  const bool past_4_gib = estimated_bytes(encoding, setup.shape) > kMaxAiffAudioBytes;
  if (encoding.format == AudioFormat::wav) return (past_4_gib ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | samples;
  if (past_4_gib) throw file_error(file, "AIFF cannot hold more than 4 GiB; use WAV or FLAC");
  return SF_FORMAT_AIFF | samples;
}

class LosslessWriter final : public AudioWriter {
 public:
  LosslessWriter(File& file, WriterSetup setup)
      : file_(file),
        setup_(std::move(setup)),
        cursor_(file),
        sample_bytes_(bytes_per_sample(setup_.encoding.depth)) {
    SF_INFO info{.samplerate = setup_.shape.rate,
                 .channels = setup_.shape.channels,
                 .format = sndfile_format(file.path(), setup_)};
    static std::mutex opening;  // libsndfile keeps the outcome of an open in globals
    const std::lock_guard lock(opening);
    SF_VIRTUAL_IO io = kThroughCursor;
    sound_.reset(sf_open_virtual(&io, SFM_WRITE, &info, &cursor_));
    check(sound_ != nullptr);
    // That chunk holds the time of day. Without it the header is shorter than the one just written.
    if (setup_.encoding.depth == SampleDepth::float32 &&
        (info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_RF64) {
      sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
      cursor_.resize(cursor_.position());
    }
    if (setup_.encoding.format == AudioFormat::wav) add_broadcast_chunk();
  }

  void write(ConstAudioView audio) override {
    constexpr Frame kSlice = 1 << 14;  // stays in the cache between the two passes
    for (Frame done = 0; done < audio.frames(); done += kSlice) {
      write_slice(audio.frame_range(done, std::min(kSlice, audio.frames() - done)));
    }
  }

  void finish() override {
    check(sf_close(sound_.release()) == 0);
    const AudioFormat format = setup_.encoding.format;
    const TagLayout layout = format == AudioFormat::wav    ? TagLayout::wav
                             : format == AudioFormat::aiff ? TagLayout::aiff
                                                           : TagLayout::flac;
    write_tags(file_, layout, setup_.tags, setup_.shape);
  }

 private:
  /// In the header, where recorders put it. libsndfile's own command would add to its history.
  void add_broadcast_chunk() {
    std::string body = broadcast_chunk_body(setup_.tags);
    if (body.empty()) return;
    body.resize(round_up(std::ssize(body), 4));  // libsndfile writes whole words
    const SF_CHUNK_INFO chunk{
        .id = "bext", .id_size = 4, .datalen = static_cast<unsigned>(body.size()), .data = body.data()};
    check(sf_set_chunk(sound_.get(), &chunk) == 0);
  }

  void write_slice(ConstAudioView audio) {
    const Frame frames = audio.frames();
    const int channels = audio.channels();
    planar_.resize(frames * channels);
    packed_.resize(frames * channels + 1);
    for (int channel = 0; channel < channels; ++channel) {
      quantise(audio[channel], setup_.encoding.depth, 2 * setup_.dither_seed + channel, written_,
               std::span(planar_).subspan(channel * frames, frames));
    }
    written_ += frames;
    const int spare_bits = 32 - 8 * sample_bytes_;
    if (setup_.encoding.format == AudioFormat::flac) {
      pack(frames, channels, 4, [spare_bits](std::uint32_t sample) { return sample << spare_bits; });
      return check(sf_writef_int(sound_.get(), packed_.data(), frames) == frames);
    }
    // libsndfile's own conversion would write 8 KiB at a time.
    if (setup_.encoding.format == AudioFormat::wav) {
      pack(frames, channels, sample_bytes_, [](std::uint32_t sample) { return sample; });
    } else {
      pack(frames, channels, sample_bytes_,
           [spare_bits](std::uint32_t sample) { return __builtin_bswap32(sample << spare_bits); });
    }
    const sf_count_t bytes = frames * channels * sample_bytes_;
    check(sf_write_raw(sound_.get(), packed_.data(), bytes) == bytes);
  }

  /// Interleaves the first `width` bytes of each word. It stores all four, and the next sample covers the
  /// rest.
  template <class Word>
  void pack(Frame frames, int channels, int width, Word word_of) {
    const std::int32_t* const planar = planar_.data();
    auto* out = reinterpret_cast<std::byte*>(packed_.data());
    const auto put = [&](std::int32_t sample) {
      const std::uint32_t word = word_of(sample);
      std::memcpy(out, &word, sizeof word);
      out += width;
    };
    for (Frame frame = 0; frame < frames; ++frame) {
      put(planar[frame]);
      if (channels == 2) put(planar[frames + frame]);
    }
  }

  void check(bool succeeded) const {
    cursor_.check();
    if (!succeeded) throw file_error(file_.path(), concat("cannot encode: ", sf_strerror(sound_.get())));
  }

  File& file_;
  WriterSetup setup_;
  FileCursor cursor_;
  int sample_bytes_;
  std::unique_ptr<SNDFILE, decltype(&sf_close)> sound_{nullptr, sf_close};
  Frame written_ = 0;
  std::vector<std::int32_t> planar_;
  std::vector<std::int32_t> packed_;
};

}  // namespace

std::unique_ptr<AudioWriter> open_lossless_writer(File& file, WriterSetup setup) {
  return std::make_unique<LosslessWriter>(file, std::move(setup));
}

}  // namespace unbraid
