unbraid_test(signal SOURCES source_test.cpp stft_test.cpp LIBRARIES unbraid::signal)
