# Debian packages, one for each component of Install.cmake. packaging/deb.sh builds them.

set(UNBRAID_PACKAGER "Unbraid maintainers <maintainers@unbraid.example>" CACHE STRING "The packages' Maintainer")

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ${UNBRAID_PACKAGER})
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_COMPONENTS_ALL "")

string(TIMESTAMP release_time "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${PROJECT_BINARY_DIR}/packaging/changelog "unbraid (${PROJECT_VERSION}) bookworm; urgency=medium\n\n"
  "  * Unbraid ${PROJECT_VERSION}.\n\n -- ${UNBRAID_PACKAGER}  ${release_time}\n")

# DEPENDS names only what is loaded at run time, which dpkg-shlibdeps cannot see.
function(unbraid_package component package description)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEPENDS;RECOMMENDS")
  string(TOUPPER ${component} key)
  list(JOIN arg_DEPENDS ", " depends)
  list(JOIN arg_RECOMMENDS ", " recommends)
  set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${component} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${package} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_SOURCE unbraid PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_DESCRIPTION ${description} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_DEPENDS ${depends} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_RECOMMENDS ${recommends} PARENT_SCOPE)
  unbraid_install_compressed(${PROJECT_BINARY_DIR}/packaging/changelog
    ${CMAKE_INSTALL_DATAROOTDIR}/doc/${package} ${component})
endfunction()

set(same_release "unbraid (= ${PROJECT_VERSION})")
unbraid_package(cli unbraid
  "Unbraid separates stems on an ordinary processor, with no Python.\nThis is its command line and its manual."
  DEPENDS ca-certificates
  RECOMMENDS libvulkan1)
if(TARGET unbraid-gui)
  unbraid_package(desktop unbraid-desktop
    "This is the desktop app of Unbraid: an editor in which to hear, repair and\nexport stems, and a queue for whole libraries."
    DEPENDS ${same_release} fonts-inter qt6-qpa-plugins
    RECOMMENDS libasound2-plugins)
endif()
if(TARGET unbraid_plugin)
  unbraid_package(plugin unbraid-plugin
    "This is the VST3 and LV2 plugin of Unbraid, which gives stems inside a DAW,\nlive or locked to the timeline."
    DEPENDS ${same_release} libx11-6 libxcursor1 libxext6 libxinerama1 libxrandr2)
endif()

include(CPack)
