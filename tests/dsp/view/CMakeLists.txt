unbraid_test(view SOURCES view_test.cpp LIBRARIES unbraid::view)
