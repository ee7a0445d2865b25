unbraid_library(os
  SOURCES
    atomic_file.cpp
    child_process.cpp
    console.cpp
    cpu.cpp
    doorbell.cpp
    file.cpp
    file_status.cpp
    note.cpp
    pages.cpp
    user_folders.cpp
    writeback.cpp
  PUBLIC unbraid::base
  PRIVATE ${CMAKE_DL_LIBS})
