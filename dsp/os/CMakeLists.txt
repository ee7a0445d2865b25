# Each system has the same files, behind the headers of this folder.
set(system_sources
  child_process.cpp
  console.cpp
  cpu.cpp
  doorbell.cpp
  file.cpp
  file_status.cpp
  names.cpp
  note.cpp
  pages.cpp
  user_folders.cpp
  writeback.cpp)
if(WIN32)
  list(APPEND system_sources win32.cpp)
  list(TRANSFORM system_sources PREPEND windows/)
else()
  list(TRANSFORM system_sources PREPEND posix/)
endif()

unbraid_library(os
  SOURCES atomic_file.cpp atomic_set.cpp child_process.cpp file.cpp file_status.cpp housekeeping.cpp user_folders.cpp
    work_folder.cpp ${system_sources}
  PUBLIC unbraid::base
  PRIVATE ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:shlwapi>)
