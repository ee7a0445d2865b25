unbraid_test(playback SOURCES player_test.cpp LIBRARIES unbraid::playback unbraid::realtime_guard)
