unbraid_test(released
  SOURCES released_test.cpp
  LIBRARIES unbraid::batch unbraid::test_audio_files unbraid::track)
