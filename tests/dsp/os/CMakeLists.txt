unbraid_test(os SOURCES cpu_test.cpp file_test.cpp LIBRARIES unbraid::os)
