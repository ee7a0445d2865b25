#include "app/plugin/juce/audio_files.h"

#include <juce_audio_formats/juce_audio_formats.h>

#include <algorithm>
#include <array>
#include <optional>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid::plugin {
namespace {

class ReaderSource final : public AudioSource {
 public:
  explicit ReaderSource(std::unique_ptr<juce::AudioFormatReader> reader) : reader_(std::move(reader)) {}

  AudioShape shape() const override {
    return {juce::roundToInt(reader_->sampleRate), static_cast<int>(reader_->numChannels),
            reader_->lengthInSamples};
  }

 private:
  void read_inside(Frame start, AudioView out) override {
    const std::array channels{out[0].data(), out[out.channels() - 1].data()};
    if (!reader_->read(channels.data(), out.channels(), start, static_cast<int>(out.frames()))) {
      throw Error("cannot be decoded");
    }
  }

  std::unique_ptr<juce::AudioFormatReader> reader_;
};

/// JUCE's writer ignores a failure to write its header, and writes it from a destructor, so failures are
/// kept.
class DraftStream final : public juce::OutputStream {
 public:
  DraftStream(File& file, std::optional<Error>& failure) : file_(file), failure_(failure) {}

  void flush() override {}
  juce::int64 getPosition() override { return position_; }
  bool setPosition(juce::int64 position) override {
    position_ = position;
    return true;
  }
  bool write(const void* bytes, std::size_t count) override {
    try {
      file_.write(position_, std::span(static_cast<const std::byte*>(bytes), count));
    } catch (const Error& error) {
      failure_ = error;
    }
    position_ += static_cast<juce::int64>(count);
    return !failure_;
  }

 private:
  File& file_;
  std::optional<Error>& failure_;
  juce::int64 position_ = 0;
};

/// JUCE believes a header, and makes up silence for what a cut-off file lacks.
bool is_believable(const juce::AudioFormatReader& reader, std::int64_t bytes) {
  constexpr double kMaxSeconds = 6 * 3600;
  const bool is_pcm = reader.getFormatName().startsWith("WAV") || reader.getFormatName().startsWith("AIFF");
  const auto frames = static_cast<double>(reader.lengthInSamples);
  return reader.numChannels >= 1 && reader.numChannels <= 2 && reader.sampleRate >= 8000 &&
         reader.sampleRate <= 384000 && frames > 0 && frames <= kMaxSeconds * reader.sampleRate &&
         (!is_pcm || frames * reader.numChannels * reader.bitsPerSample / 8 <= static_cast<double>(bytes));
}

}  // namespace

std::unique_ptr<AudioSource> open_plain_audio(const std::filesystem::path& file) {
  const std::int64_t bytes = File::open_to_read(file).size();
  juce::AudioFormatManager formats;
  formats.registerBasicFormats();
  auto stream = juce::File(juce::String::fromUTF8(absolute(file).string().c_str())).createInputStream();
  std::unique_ptr<juce::AudioFormatReader> reader(stream ? formats.createReaderFor(std::move(stream))
                                                         : nullptr);
  if (!reader || !is_believable(*reader, bytes)) return nullptr;
  return std::make_unique<ReaderSource>(std::move(reader));
}

void write_bwf(AudioSource& audio, Frame position, AtomicFile& file, const Job::Progress& progress,
               const std::stop_token& stop) {
  constexpr Frame kBlockFrames = 1 << 15;
  const AudioShape shape = audio.shape();
  const juce::StringPairArray metadata =
      juce::WavAudioFormat::createBWAVMetadata({}, "Unbraid", {}, juce::Time::getCurrentTime(), position, {});
  std::optional<Error> failure;
  // The writer owns the stream. It refuses only a depth or a layout that it does not know.
  std::unique_ptr<juce::AudioFormatWriter> writer(juce::WavAudioFormat().createWriterFor(
      new DraftStream(file.draft(), failure), shape.rate, shape.channels, 32, metadata, 0));
  AudioBuffer block;
  for (Frame start = 0; start < shape.frames && !failure; start += kBlockFrames) {
    throw_if_stopped(stop);
    audio.read(start, block.reshape(shape.channels, std::min(kBlockFrames, shape.frames - start)));
    // A null pointer ends the list of channels.
    const std::array<const float*, 3> channels{block[0].data(),
                                               shape.channels > 1 ? block[1].data() : nullptr};
    writer->writeFromFloatArrays(channels.data(), shape.channels, static_cast<int>(block.frames()));
    progress(static_cast<double>(start + block.frames()) / static_cast<double>(shape.frames));
  }
  writer.reset();
  if (failure) throw Error(*failure);
}

}  // namespace unbraid::plugin
