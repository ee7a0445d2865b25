unbraid_test(track SOURCES track_test.cpp LIBRARIES unbraid::track)
