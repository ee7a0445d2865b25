unbraid_test(mix SOURCES edited_stems_test.cpp mixer_test.cpp parents_test.cpp singers_test.cpp LIBRARIES unbraid::mix)
