unbraid_library(io
  SOURCES
    audio_format.cpp
    audio_writer.cpp
    decoder.cpp
    ffmpeg.cpp
    file_cursor.cpp
    frame_spooler.cpp
    lossless_writer.cpp
    lossy_writer.cpp
    ni_stems.cpp
    picture_copier.cpp
    quantise.cpp
    stream_encoder.cpp
    stream_length.cpp
    tag_reader.cpp
    tag_writer.cpp
    taglib_stream.cpp
  PUBLIC unbraid::signal
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::ffmpeg PkgConfig::sndfile PkgConfig::taglib)
set_source_files_properties(quantise.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
