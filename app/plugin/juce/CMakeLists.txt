include(JuceModules.cmake)

unbraid_library(plugin_juce
  SOURCES
    actions.cpp
    audio_files.cpp
    editor.cpp
    lanes_view.cpp
    look.cpp
    model_picker.cpp
    parameters.cpp
    processor.cpp
    stem_strip.cpp
  PUBLIC unbraid::plugin_core unbraid_plugin_modules)
target_compile_options(unbraid_plugin_juce PRIVATE -O1)
unbraid_embed(unbraid_plugin_juce plugin_theme_bytes theme.json)

set(formats VST3)
if(LINUX)
  list(APPEND formats LV2)
endif()

# Later versions describe the bundle with a helper program, which Debian's package cannot build. Hosts do without.
if(JUCE_VERSION VERSION_GREATER 7.0.5)
  set(no_manifest VST3_AUTO_MANIFEST FALSE)
endif()

# Songs find the plugin by its two codes and its URI, so they never change. JUCE warns about a URI that is not
# a web address, and Debian's JUCE ignores the one given here: the real one is the definition below.
juce_add_plugin(unbraid_plugin
  PRODUCT_NAME Unbraid
  COMPANY_NAME Unbraid
  DESCRIPTION "${PROJECT_DESCRIPTION}"
  PLUGIN_MANUFACTURER_CODE Unbr
  PLUGIN_CODE Ub4s
  LV2URI http://
  FORMATS ${formats}
  ${no_manifest}
  VST3_CATEGORIES Fx Tools
  EDITOR_WANTS_KEYBOARD_FOCUS TRUE)
target_compile_definitions(unbraid_plugin PUBLIC JucePlugin_LV2URI="urn:unbraid:stems")
target_sources(unbraid_plugin PRIVATE entry.cpp)
target_link_libraries(unbraid_plugin PUBLIC unbraid::plugin_juce)
target_compile_options(unbraid_plugin PUBLIC -O1 -w)

if(NOT LINUX)
  return()
endif()

set(bundles ${PROJECT_BINARY_DIR}/plugin)
set_target_properties(unbraid_plugin_VST3 PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${bundles}/Unbraid.vst3/Contents/${JUCE_TARGET_ARCHITECTURE}-linux)
set_target_properties(unbraid_plugin_LV2 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${bundles}/Unbraid.lv2)

# Hidden visibility does not cover static FFTW or the standard library's templates.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
foreach(target unbraid_plugin_VST3 unbraid_plugin_LV2)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--gc-sections,--as-needed)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endforeach()
