unbraid_test(render SOURCES renderer_test.cpp LIBRARIES unbraid::render)
