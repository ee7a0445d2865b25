unbraid_test(separation
  SOURCES separator_test.cpp
  LIBRARIES unbraid::store unbraid::test_models)
