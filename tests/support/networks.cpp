#include "tests/support/networks.h"

#include "tests/support/npy.h"

namespace unbraid::test {

AudioBuffer read_npy_audio(const std::filesystem::path& file) {
  const Array<float> array = read_npy(file);
  const Frame frames = array.shape.back();
  return AudioBuffer(
      {array.values.data(), static_cast<int>(std::ssize(array.values) / frames), frames, frames});
}

AudioBuffer separate_all(std::shared_ptr<const Network> network, ConstAudioView mix,
                         const SeparationSettings& settings, int rate, int threads) {
  ThreadPool pool(threads);
  BufferSource source(AudioBuffer(mix), rate);
  return Separator(std::move(network), source, scan_profile(source), settings, {&pool}).read_all();
}

}  // namespace unbraid::test
