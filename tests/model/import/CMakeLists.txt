unbraid_test(import
  SOURCES download_test.cpp formats_test.cpp loopback_server.cpp store_test.cpp
  LIBRARIES unbraid::import unbraid::test_models)
