unbraid_library(os
  SOURCES
    atomic_file.cpp
    child_process.cpp
    cpu.cpp
    doorbell.cpp
    file.cpp
    pages.cpp
    user_folders.cpp
  PUBLIC unbraid::base
  PRIVATE ${CMAKE_DL_LIBS})
