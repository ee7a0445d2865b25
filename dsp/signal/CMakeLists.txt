unbraid_library(signal HOT
  SOURCES
    audio_buffer.cpp
    audio_queue.cpp
    audio_source.cpp
    fft.cpp
    mel.cpp
    non_finite.cpp
    profile.cpp
    resampled_source.cpp
    resampler.cpp
    spooled_audio.cpp
    stem_layout.cpp
    stft.cpp
    summed_stems.cpp
  PUBLIC unbraid::os
  PRIVATE ${FFTW_LIBRARY} PkgConfig::soxr)
target_include_directories(unbraid_signal SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
