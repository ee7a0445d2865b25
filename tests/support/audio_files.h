#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "dsp/io/audio_format.h"
#include "dsp/io/tags.h"

namespace unbraid::test {

constexpr Encoding kFloatWav{AudioFormat::wav, SampleDepth::float32};

/// Tones that glide, so that it survives a lossy codec and matches itself at no other lag. It peaks under
/// 0.5.
AudioBuffer glide(int channels, Frame frames, int rate = 44100, unsigned seed = 1);

/// Creates the folders, and returns `file`.
std::filesystem::path write_audio(const std::filesystem::path& file, ConstAudioView audio, int rate = 44100,
                                  const Encoding& encoding = kFloatWav, const Tags& tags = {});
std::filesystem::path write_bytes(const std::filesystem::path& file, const std::string& bytes);

AudioBuffer read_audio(const std::filesystem::path& file, std::optional<int> stream = {});
/// The files, which have one shape, added up.
AudioBuffer sum_of_files(const std::vector<std::filesystem::path>& files);

/// Has the ffmpeg program write `file` from `audio`, which is its first input. `options` is cut at spaces.
std::filesystem::path encode_with_ffmpeg(const std::filesystem::path& file, ConstAudioView audio,
                                         int rate = 44100, const std::string& options = {});
/// What ffprobe says of `entries`, such as "stream=codec_name": a line for each, with commas between values.
std::vector<std::string> ffprobe(const std::filesystem::path& file, const std::string& entries);

/// By how many frames `actual` is late, within 3,000 either way.
Frame lag_of(ConstAudioView actual, ConstAudioView expected);

/// Every file under `folder`, hidden ones too, by its path within it.
std::vector<std::string> names_under(const std::filesystem::path& folder);
/// The same, each with a hash of its bytes.
std::map<std::string, std::string> hashes_under(const std::filesystem::path& folder);

/// A PNG file of one pixel.
Cover tiny_cover();

}  // namespace unbraid::test
