unbraid_test(track SOURCES track_test.cpp LIBRARIES unbraid::track)
if(LINUX)
  unbraid_test(cache_locks LABEL track SOURCES cache_locks_test.cpp LIBRARIES unbraid::track linked_faults)
endif()
