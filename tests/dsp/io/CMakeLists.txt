unbraid_test(io SOURCES decoder_test.cpp writer_test.cpp LIBRARIES unbraid::test_audio_files)
