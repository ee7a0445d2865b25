# JUCE's modules are compiled into whatever links them, so only this library does.
add_library(unbraid_audio_output STATIC audio_output.cpp)
add_library(unbraid::audio_output ALIAS unbraid_audio_output)
target_link_libraries(unbraid_audio_output PUBLIC unbraid::base PRIVATE juce::juce_audio_devices)
target_compile_definitions(unbraid_audio_output PRIVATE JUCE_STANDALONE_APPLICATION=1 JUCE_USE_CURL=0
  $<$<PLATFORM_ID:Windows>:JUCE_DIRECTSOUND=0>)
target_compile_options(unbraid_audio_output PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_include_directories(unbraid_audio_output SYSTEM PRIVATE ${JUCE_MODULES_DIR})
set_source_files_properties(audio_output.cpp PROPERTIES COMPILE_OPTIONS "${UNBRAID_WARNINGS}")
