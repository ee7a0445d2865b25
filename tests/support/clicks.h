#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "dsp/signal/audio_source.h"

// Recordings with sounds and white frames at known times, in seconds.

namespace unbraid::test {

inline const std::vector<double> kClickTimes{0.4, 1.4, 2.4, 3.4};

/// Options for encode_with_ffmpeg that add 4 s of black picture, with a white frame at each of kClickTimes.
inline const std::string kFlashes =
    "-f lavfi -i color=black:s=128x96:r=25:d=4,drawbox=c=white:t=fill:enable='eq(mod(n,25),10)' ";
inline const std::string kH264 = "-c:v libx264 -pix_fmt yuv420p ";

/// 4 s of stereo, with a short chirp that starts at each of `times`.
AudioBuffer clicks(int rate = 44100, const std::vector<double>& times = kClickTimes);

std::vector<double> find_clicks(ConstAudioView audio, int rate);
std::vector<double> find_clicks(AudioSource& audio);

// Both by the video's own stamps, as the ffmpeg program reads them.
std::vector<double> clicks_in_video(const std::filesystem::path& video);
std::vector<double> flashes_in_video(const std::filesystem::path& video);

inline auto are_near(const std::vector<double>& times, double tolerance) {
  return testing::Pointwise(testing::DoubleNear(tolerance), times);
}

}  // namespace unbraid::test
