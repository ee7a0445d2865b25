add_library(fault_shim MODULE fault_shim.cpp)
unbraid_defaults(fault_shim)
# It is loaded ahead of any sanitizer's runtime.
target_compile_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_options(fault_shim PRIVATE -fno-sanitize=all)

# The same faults, inside a test that links this.
add_library(linked_faults OBJECT fault_shim.cpp)
unbraid_defaults(linked_faults)
target_compile_options(linked_faults PRIVATE -fno-sanitize=all)

unbraid_test(cli
  SOURCES devices_test.cpp faults_test.cpp options_test.cpp recipes_test.cpp recordings_test.cpp stems_test.cpp voices_test.cpp
  LIBRARIES unbraid::project unbraid::test_audio_files unbraid::test_models nlohmann_json::nlohmann_json
  NEEDS unbraid fault_shim)
target_compile_definitions(test_cli PRIVATE UNBRAID_FAULT_SHIM="$<TARGET_FILE:fault_shim>")
