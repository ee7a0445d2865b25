# JUCE ships as source, and every target that links a module compiles it again, which takes minutes. This
# library compiles the modules once, for both formats and the tests, and passes on their settings.

# Debian's JUCE leaves out its copies of these codecs, and does not link the system's.
pkg_check_modules(juce_codecs REQUIRED IMPORTED_TARGET flac ogg vorbis vorbisenc vorbisfile)
if(WIN32)
  pkg_check_modules(juce_pictures REQUIRED IMPORTED_TARGET libjpeg libpng)
  set(pictures PkgConfig::juce_pictures)
else()
  set(pictures juce::pkgconfig_JUCE_IMG_LINUX_DEPS)
endif()

add_library(unbraid_plugin_modules STATIC)
target_link_libraries(unbraid_plugin_modules PRIVATE
  juce::juce_audio_formats juce::juce_audio_processors ${pictures} PkgConfig::juce_codecs)
target_compile_definitions(unbraid_plugin_modules PRIVATE
  JUCE_DISPLAY_SPLASH_SCREEN=0
  JUCE_STANDALONE_APPLICATION=JucePlugin_Build_Standalone
  JUCE_USE_CURL=0
  JUCE_VST3_CAN_REPLACE_VST2=0
  JUCE_WEB_BROWSER=0)
# None of the heavy work runs in JUCE, so more optimisation would only lengthen the build.
target_compile_options(unbraid_plugin_modules PRIVATE -O1 -w -ffunction-sections -fdata-sections)

target_compile_definitions(unbraid_plugin_modules INTERFACE
  $<TARGET_PROPERTY:unbraid_plugin_modules,COMPILE_DEFINITIONS>)
target_include_directories(unbraid_plugin_modules SYSTEM INTERFACE
  $<TARGET_PROPERTY:unbraid_plugin_modules,INCLUDE_DIRECTORIES>)
