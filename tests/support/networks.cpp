#include "tests/support/networks.h"

#include <cstring>

#include "tests/support/files.h"
#include "tests/support/npy.h"

namespace unbraid::test {

AudioBuffer read_npy_audio(const std::filesystem::path& file) {
  const Array<float> array = read_npy(file);
  const Frame frames = array.shape.back();
  return AudioBuffer(
      {array.values.data(), static_cast<int>(std::ssize(array.values) / frames), frames, frames});
}

AudioBuffer read_float_wav(const std::filesystem::path& file, Frame frames) {
  const std::string bytes = contents_of(file);
  std::vector<float> samples(2 * frames);
  std::memcpy(samples.data(), &bytes[bytes.size() - 4 * samples.size()], 4 * samples.size());
  AudioBuffer audio(2, frames);
  deinterleave(samples, audio);
  return audio;
}

AudioBuffer separate_all(std::shared_ptr<const Network> network, ConstAudioView mix,
                         const SeparationSettings& settings, int rate, int threads) {
  ThreadPool pool(threads);
  BufferSource source(AudioBuffer(mix), rate);
  return Separator(std::move(network), source, scan_profile(source), settings, {&pool}).read_all();
}

}  // namespace unbraid::test
