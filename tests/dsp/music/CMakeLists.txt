unbraid_test(music SOURCES music_test.cpp LIBRARIES unbraid::music LABEL analysis)
