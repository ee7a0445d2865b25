unbraid_test(analyse SOURCES analyse_test.cpp LIBRARIES unbraid::analyse LABEL analysis)
