unbraid_test(plugin_core LABEL plugin
  SOURCES capture_test.cpp host.cpp live_test.cpp models_test.cpp parts_test.cpp state_test.cpp
  LIBRARIES unbraid::plugin_core unbraid::realtime_guard)
if(LINUX)
  unbraid_test(recording LABEL plugin SOURCES recording_test.cpp LIBRARIES unbraid::plugin_core linked_faults)
endif()
