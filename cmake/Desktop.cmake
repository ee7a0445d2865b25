# Finds Qt, which leaves Qt6_FOUND set if the desktop app's views can be built.

if(UNBRAID_DESKTOP)
  find_package(Qt6 6.4 QUIET COMPONENTS Widgets Svg OPTIONAL_COMPONENTS DBus)
endif()

# unbraid_qt_library(NAME ...) is unbraid_library for Qt code, which spends its time in Qt when it runs, and on
# Qt's headers when it compiles.
function(unbraid_qt_library name)
  unbraid_library(${name} ${ARGN})
  set_target_properties(unbraid_${name} PROPERTIES AUTOMOC ON)
  target_compile_options(unbraid_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endfunction()
