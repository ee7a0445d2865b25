# What `cmake --install` puts where, as the components cli, desktop and plugin.

include(GNUInstallDirs)

set(app_id org.unbraid.Unbraid)
set(linux ${PROJECT_SOURCE_DIR}/packaging/linux)
set(made ${PROJECT_BINARY_DIR}/packaging)
string(TIMESTAMP release_day "%Y-%m-%d" UTC)  # follows SOURCE_DATE_EPOCH

function(unbraid_install_compressed file destination component)
  cmake_path(GET file FILENAME name)
  install(CODE "execute_process(COMMAND gzip -9n INPUT_FILE \"${file}\" OUTPUT_FILE \"${made}/${name}.gz\"
    COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component})
  install(FILES ${made}/${name}.gz DESTINATION ${destination} COMPONENT ${component})
endfunction()

# Installs our notice under the name of a package, and those of the Debian packages whose code is compiled into it.
function(unbraid_install_licences component package)
  set(folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/${package})
  install(FILES ${PROJECT_SOURCE_DIR}/packaging/copyright DESTINATION ${folder} COMPONENT ${component})
  foreach(library IN LISTS ARGN)
    install(FILES /usr/share/doc/${library}/copyright DESTINATION ${folder}/licences RENAME ${library}.txt
      COMPONENT ${component} OPTIONAL)
  endforeach()
endfunction()
set(engine_libraries libeigen3-dev libfftw3-dev libhwy-dev libvulkan-dev libvulkan-volk-dev libxxhash-dev nlohmann-json3-dev)

install(TARGETS unbraid COMPONENT cli)
install(FILES ${linux}/unbraid.bash DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions
  RENAME unbraid COMPONENT cli)
install(FILES README.md CONTRIBUTING.md LICENSE TYPE DOC COMPONENT cli)
install(DIRECTORY docs TYPE DOC COMPONENT cli)
install(FILES training/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/training COMPONENT cli)
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-Dprogram=$<TARGET_FILE:unbraid>\"
  \"-Dtemplate=${linux}/unbraid.1.in\" \"-Dpage=${made}/unbraid.1\" -Dversion=${PROJECT_VERSION}
  -Drelease_day=${release_day} -P \"${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake\" COMMAND_ERROR_IS_FATAL ANY)"
  COMPONENT cli)
unbraid_install_compressed(${made}/unbraid.1 ${CMAKE_INSTALL_MANDIR}/man1 cli)
unbraid_install_licences(cli unbraid ${engine_libraries} libcli11-dev)

if(TARGET unbraid-gui)
  install(TARGETS unbraid-gui COMPONENT desktop)
  configure_file(${linux}/unbraid-gui.1.in ${made}/unbraid-gui.1 @ONLY)
  unbraid_install_compressed(${made}/unbraid-gui.1 ${CMAKE_INSTALL_MANDIR}/man1 desktop)
  configure_file(${linux}/${app_id}.metainfo.xml.in ${made}/${app_id}.metainfo.xml @ONLY)
  install(FILES ${made}/${app_id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/metainfo COMPONENT desktop)
  install(FILES ${linux}/${app_id}.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications COMPONENT desktop)
  install(FILES ${linux}/${app_id}.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/mime/packages COMPONENT desktop)
  install(FILES resources/icons/unbraid.svg DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps
    RENAME ${app_id}.svg COMPONENT desktop)
  unbraid_install_licences(desktop unbraid-desktop ${engine_libraries} juce-modules-source-data)
endif()

if(TARGET unbraid_plugin)
  # Hosts look under lib itself, whatever the architecture.
  set(bundles ${PROJECT_BINARY_DIR}/plugin)
  install(TARGETS unbraid_plugin_VST3 COMPONENT plugin
    DESTINATION lib/vst3/Unbraid.vst3/Contents/${CMAKE_SYSTEM_PROCESSOR}-linux)
  install(TARGETS unbraid_plugin_LV2 DESTINATION lib/lv2/Unbraid.lv2 COMPONENT plugin)
  install(DIRECTORY ${bundles}/Unbraid.lv2 DESTINATION lib/lv2 COMPONENT plugin FILES_MATCHING PATTERN *.ttl)
  unbraid_install_licences(plugin unbraid-plugin ${engine_libraries} juce-modules-source-data)
endif()
