unbraid_test(io SOURCES decoder_test.cpp lyrics_test.cpp marks_test.cpp timeline_test.cpp video_test.cpp writer_test.cpp
  LIBRARIES unbraid::test_audio_files)
