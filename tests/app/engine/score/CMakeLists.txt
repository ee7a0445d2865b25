unbraid_test(score SOURCES score_test.cpp LIBRARIES unbraid::score unbraid::test_audio_files)
