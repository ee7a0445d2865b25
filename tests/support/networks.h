#pragma once

#include <filesystem>

#include "model/separation/separator.h"

namespace unbraid::test {

/// A NumPy file whose last axis is frames, and whose others are channels.
AudioBuffer read_npy_audio(const std::filesystem::path& file);

/// A stereo WAV file of floats, whose samples are the end of the file.
AudioBuffer read_float_wav(const std::filesystem::path& file, Frame frames);

/// All of the stems of `mix`.
AudioBuffer separate_all(std::shared_ptr<const Network> network, ConstAudioView mix,
                         const SeparationSettings& settings = {}, int rate = 44100, int threads = 2);

}  // namespace unbraid::test
