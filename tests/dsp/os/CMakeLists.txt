add_executable(os_child child.cpp)
unbraid_defaults(os_child)
target_compile_options(os_child PRIVATE -O0)
target_link_libraries(os_child PRIVATE unbraid::os)

set(sources atomic_file_test.cpp child_process_test.cpp doorbell_test.cpp file_test.cpp housekeeping_test.cpp
  sha256_test.cpp user_folders_test.cpp)
if(LINUX)
  list(APPEND sources linux/cpu_test.cpp linux/file_systems_test.cpp)
elseif(WIN32)
  list(APPEND sources windows/console_test.cpp)
endif()
unbraid_test(os SOURCES ${sources} LIBRARIES unbraid::os_network $<$<PLATFORM_ID:Linux>:linked_faults> NEEDS os_child)
