unbraid_test(separation
  SOURCES joining_test.cpp live_separator_test.cpp separator_test.cpp
  LIBRARIES unbraid::store unbraid::test_models)
