unbraid_test(queue SOURCES batch_queue_test.cpp LIBRARIES unbraid::queue unbraid::test_audio_files)
