unbraid_test(check
  SOURCES catalogue_test.cpp check_test.cpp
  LIBRARIES unbraid::check unbraid::test_support)
