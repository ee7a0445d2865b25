#include "model/check/clip.h"

#include <random>
#include <string_view>

#include "dsp/io/decoder.h"
#include "dsp/os/work_folder.h"

namespace unbraid {

std::string_view check_clip_bytes();  // resources/check.ogg

namespace check {

Clip::Clip() : parts_(kClipChannels, kPartCount * kClipFrames) {
  const WorkFolder folder;
  const std::filesystem::path file = folder.path() / "check.ogg";
  File::open_to_write(file).write(0, check_clip_bytes());
  decode_audio(file).audio->read(0, parts_);
}

AudioBuffer Clip::sum_of(Parts parts) const {
  AudioBuffer sum(kClipChannels, kClipFrames);
  for (int part = 0; part < kPartCount; ++part) {
    if ((parts & 1U << part) != 0) add(parts_.view().frame_range(part * kClipFrames, kClipFrames), sum);
  }
  return sum;
}

AudioBuffer Clip::mix_of(Parts parts) const {
  constexpr float kNoisePeak = 1.7e-3F;  // -60 dBFS RMS
  AudioBuffer mix = sum_of(parts);
  std::minstd_rand random;  // the standard fixes its numbers, but not a distribution's
  for (int channel = 0; channel < kClipChannels; ++channel) {
    for (float& sample : mix[channel]) {
      const float share = static_cast<float>(random()) / static_cast<float>(std::minstd_rand::max());
      sample += kNoisePeak * (2 * share - 1);
    }
  }
  return mix;
}

}  // namespace check
}  // namespace unbraid
