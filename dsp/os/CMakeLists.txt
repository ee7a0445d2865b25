unbraid_library(os
  SOURCES
    atomic_file.cpp
    cpu.cpp
    file.cpp
    pages.cpp
    user_folders.cpp
  PUBLIC unbraid::base)
