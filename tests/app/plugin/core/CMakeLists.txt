unbraid_test(plugin_core LABEL plugin
  SOURCES capture_test.cpp host.cpp live_test.cpp models_test.cpp parts_test.cpp state_test.cpp
  LIBRARIES unbraid::plugin_core unbraid::realtime_guard)
if(LINUX)
  unbraid_test(recording LABEL plugin SOURCES recording_test.cpp LIBRARIES unbraid::plugin_core linked_faults)
endif()
unbraid_test(decoded_file LABEL plugin
  SOURCES decoded_file_test.cpp
  LIBRARIES unbraid::plugin_core unbraid::test_audio_files
  NEEDS unbraid)
