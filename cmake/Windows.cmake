# What makes our programs Windows programs, and the layout of their package.

set(windows ${PROJECT_SOURCE_DIR}/packaging/windows)
set(made ${PROJECT_BINARY_DIR}/packaging)

set(logo ${PROJECT_SOURCE_DIR}/resources/icons/unbraid.svg)
foreach(size 16 24 32 48 64 256)
  list(APPEND draw_icons COMMAND rsvg-convert -w ${size} -h ${size} -o ${size}.png ${logo})
endforeach()
file(MAKE_DIRECTORY ${made})
add_custom_command(OUTPUT ${made}/unbraid.ico DEPENDS ${logo} WORKING_DIRECTORY ${made} ${draw_icons}
  COMMAND icotool -c -o unbraid.ico 16.png 24.png 32.png 48.png 64.png -r 256.png)

add_custom_target(packaged)  # all that is installed

# Gives a program its icon, its version and its manifest.
function(unbraid_windows_program target description)
  configure_file(${windows}/program.rc.in ${made}/${target}.rc @ONLY)
  set_source_files_properties(${made}/${target}.rc PROPERTIES
    OBJECT_DEPENDS "${made}/unbraid.ico;${windows}/program.manifest")
  add_library(${target}_resources OBJECT ${made}/${target}.rc)
  target_link_libraries(${target} PRIVATE ${target}_resources)
  add_dependencies(packaged ${target})
  install(TARGETS ${target} DESTINATION bin)
endfunction()

unbraid_windows_program(unbraid "Unbraid's command line")
if(TARGET unbraid-gui)
  unbraid_windows_program(unbraid-gui Unbraid)
  set_target_properties(unbraid-gui PROPERTIES WIN32_EXECUTABLE ON qt_no_entrypoint ON)
endif()
if(TARGET unbraid_plugin)
  add_dependencies(packaged unbraid_plugin_VST3)
  install(TARGETS unbraid_plugin_VST3 DESTINATION Unbraid.vst3/Contents/x86_64-win)
endif()
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION .)
install(DIRECTORY docs DESTINATION .)
