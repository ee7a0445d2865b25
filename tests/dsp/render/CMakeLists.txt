unbraid_test(render SOURCES corrections_test.cpp limiter_test.cpp metronome_test.cpp renderer_test.cpp LIBRARIES unbraid::render)
