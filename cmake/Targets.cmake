# The functions that declare the project's targets.

# Gives a target the project's include root and warnings. Its files are compiled in batches, because most of the
# compiler's time goes into the library headers that they share.
function(unbraid_defaults target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE ${UNBRAID_WARNINGS} -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  if(UNBRAID_ASSERTS)
    target_compile_options(${target} PRIVATE -UNDEBUG)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${UNBRAID_UNITY} UNITY_BUILD_BATCH_SIZE 12)
endfunction()

# unbraid_library(NAME [HOT] SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes unbraid::NAME.
function(unbraid_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(unbraid_${name} STATIC ${arg_SOURCES})
  add_library(unbraid::${name} ALIAS unbraid_${name})
  unbraid_defaults(unbraid_${name})
  target_link_libraries(unbraid_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(UNBRAID_SANITIZE_LIBRARIES AND NOT CMAKE_CURRENT_SOURCE_DIR PATH_EQUAL "${PROJECT_SOURCE_DIR}/tests/support")
    # Optimising instrumented code takes longer than running any but the hottest of it.
    target_compile_options(unbraid_${name} PRIVATE ${UNBRAID_SANITIZER_FLAGS} $<IF:$<BOOL:${arg_HOT}>,-O1,-O0>)
  elseif(arg_HOT AND NOT UNBRAID_SANITIZE)
    target_compile_options(unbraid_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno)
  endif()
endfunction()

# unbraid_embed(TARGET FUNCTION FILE) defines `std::string_view unbraid::FUNCTION()`: the bytes of resources/FILE.
function(unbraid_embed target function file)
  set(path ${PROJECT_SOURCE_DIR}/resources/${file})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${path} SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()

# The test programs in the folders that UNBRAID_TEST_FOLDERS matches. CTest knows of no others.
add_custom_target(chosen_tests)

# unbraid_test(NAME SOURCES ... LIBRARIES ... [LABEL label] [NEEDS target ...]) makes the program test_NAME.
function(unbraid_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES;NEEDS")
  if(NOT arg_LABEL)
    set(arg_LABEL ${name})
  endif()
  add_executable(test_${name} ${arg_SOURCES})
  unbraid_defaults(test_${name})
  # Test bodies spend their time in the libraries, and compile twice as fast unoptimised.
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} unbraid::test_support GTest::gtest_main)
  if(arg_NEEDS)
    add_dependencies(test_${name} ${arg_NEEDS})
  endif()
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
  if(UNBRAID_TEST_FOLDERS AND NOT folder MATCHES "^(${UNBRAID_TEST_FOLDERS})$")
    return()
  endif()
  add_dependencies(chosen_tests test_${name})
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${arg_LABEL} TIMEOUT 900)
endfunction()

# Tells a source where the checkout and the programs are.
function(unbraid_test_paths source)
  set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS UNBRAID_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    UNBRAID_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" UNBRAID_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}")
endfunction()

# unbraid_python_test(NAME PATH LABEL label) runs pytest on PATH, and is skipped unless UNBRAID_PYTHON is set.
function(unbraid_python_test name path)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "LABEL" "")
  if(UNBRAID_TEST_FOLDERS)
    return()
  endif()
  # Its exit code hides a skipped case, so .ci/skips.py reads its report.
  set(options "-q -p no:cacheprovider '--junit-xml=${PROJECT_BINARY_DIR}/reports/${name}.xml'")
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMAND sh -c
    "test -n \"$UNBRAID_PYTHON\" || exit 77; exec \"$UNBRAID_PYTHON\" -m pytest ${options} ${path}")
  set_tests_properties(${name} PROPERTIES
    LABELS ${arg_LABEL} SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT UNBRAID_BUILD=${PROJECT_BINARY_DIR})
endfunction()
