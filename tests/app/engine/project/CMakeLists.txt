unbraid_test(project SOURCES project_test.cpp LIBRARIES unbraid::project)
