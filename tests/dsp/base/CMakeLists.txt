unbraid_test(base SOURCES quantities_test.cpp ring_test.cpp text_test.cpp thread_pool_test.cpp LIBRARIES unbraid::base)
