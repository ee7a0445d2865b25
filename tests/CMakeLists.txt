include(GoogleTest)

add_subdirectory(support)
add_subdirectory(dsp/base)
add_subdirectory(dsp/os)
add_subdirectory(dsp/signal)
add_subdirectory(dsp/mix)
add_subdirectory(dsp/view)
add_subdirectory(dsp/render)
add_subdirectory(app/engine/project)
add_subdirectory(bench/scnet)
add_subdirectory(model/kernels)
add_subdirectory(model/separation)
add_subdirectory(model/networks)
add_subdirectory(model/import)

add_test(NAME training WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
  "test -n \"$UNBRAID_PYTHON\" || exit 77; exec \"$UNBRAID_PYTHON\" -m pytest -q -p no:cacheprovider tests/training")
set_tests_properties(training PROPERTIES LABELS training SKIP_RETURN_CODE 77)
