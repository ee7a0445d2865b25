unbraid_test(signal SOURCES resampler_test.cpp source_test.cpp stft_test.cpp LIBRARIES unbraid::signal)
