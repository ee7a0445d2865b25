unbraid_test(voices SOURCES grouping_test.cpp style_vector_test.cpp LIBRARIES unbraid::voices)
