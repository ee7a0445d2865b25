unbraid_test(os SOURCES child_process_test.cpp cpu_test.cpp doorbell_test.cpp file_test.cpp LIBRARIES unbraid::os)
