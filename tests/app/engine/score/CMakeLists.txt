unbraid_test(score
  SOURCES floors_test.cpp score_test.cpp
  LIBRARIES unbraid::score unbraid::test_audio_files unbraid::voices)
