unbraid_test(view SOURCES grid_lines_test.cpp view_test.cpp LIBRARIES unbraid::view)
