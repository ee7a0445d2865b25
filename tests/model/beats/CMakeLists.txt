unbraid_test(beats SOURCES beats_test.cpp LIBRARIES unbraid::import unbraid::test_models LABEL analysis)
