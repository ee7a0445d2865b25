unbraid_test(demucs_mdx LABEL networks
  SOURCES import_test.cpp networks_test.cpp
  LIBRARIES unbraid::import unbraid::test_models)
