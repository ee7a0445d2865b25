unbraid_test(networks SOURCES masknet_test.cpp scnet_test.cpp LIBRARIES unbraid::import unbraid::test_models)
