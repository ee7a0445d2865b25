unbraid_test(plugin_juce LABEL plugin
  SOURCES processor_test.cpp
  LIBRARIES unbraid::plugin_juce unbraid::realtime_guard
  NEEDS unbraid)
