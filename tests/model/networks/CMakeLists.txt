unbraid_test(networks SOURCES masknet_test.cpp roformer_test.cpp scnet_test.cpp LIBRARIES unbraid::import unbraid::roformer unbraid::test_models)
