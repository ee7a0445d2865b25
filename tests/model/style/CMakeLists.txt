unbraid_test(style SOURCES style_test.cpp LIBRARIES unbraid::store unbraid::test_models LABEL voices)
