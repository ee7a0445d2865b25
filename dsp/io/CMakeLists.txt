unbraid_library(io
  SOURCES
    audio_format.cpp
    audio_writer.cpp
    chunks.cpp
    decoder.cpp
    ffmpeg.cpp
    file_cursor.cpp
    frame_placer.cpp
    frame_spooler.cpp
    header_repair.cpp
    id3.cpp
    lossless_writer.cpp
    lossy_writer.cpp
    lrc.cpp
    md5.cpp
    ni_stems.cpp
    picture_copier.cpp
    quantise.cpp
    recorder_chunks.cpp
    retiming.cpp
    serato.cpp
    srt.cpp
    stream_decoder.cpp
    stream_encoder.cpp
    stream_follower.cpp
    stream_length.cpp
    tag_reader.cpp
    tag_writer.cpp
    taglib_stream.cpp
    tags.cpp
    timeline.cpp
  PUBLIC unbraid::signal
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::ffmpeg PkgConfig::sndfile PkgConfig::taglib)
set_source_files_properties(quantise.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
