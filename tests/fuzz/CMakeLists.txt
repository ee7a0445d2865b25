# Every build compiles the fuzzers, so that they cannot rot. run.sh links them with libFuzzer.
add_library(fuzz_parsers OBJECT marks_fuzzer.cpp parsers_fuzzer.cpp)
unbraid_defaults(fuzz_parsers)
set_target_properties(fuzz_parsers PROPERTIES UNITY_BUILD OFF)  # each has an entry point
