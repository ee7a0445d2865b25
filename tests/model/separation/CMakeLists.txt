unbraid_test(separation
  SOURCES live_separator_test.cpp separator_test.cpp
  LIBRARIES unbraid::store unbraid::test_models)
