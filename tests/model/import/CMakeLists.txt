unbraid_test(import
  SOURCES
    bad_network_test.cpp
    checkpoint_writer.cpp
    download_test.cpp
    formats_test.cpp
    importers_test.cpp
    loopback_server.cpp
    store_test.cpp
    weights_test.cpp
  LIBRARIES unbraid::import unbraid::test_models PkgConfig::libzip $<$<PLATFORM_ID:Windows>:ws2_32>)
