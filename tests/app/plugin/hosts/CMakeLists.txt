# test_ardour.py takes minutes, and runs from packaging/long.sh.
foreach(host binary pedalboard)
  add_test(NAME plugin_${host} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMAND sh -c
    "test -n \"$UNBRAID_PYTHON\" || exit 77; exec \"$UNBRAID_PYTHON\" -m pytest -q -rs -p no:cacheprovider test_${host}.py")
  set_tests_properties(plugin_${host} PROPERTIES
    LABELS plugin SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT UNBRAID_BUILD=${PROJECT_BINARY_DIR})
endforeach()
