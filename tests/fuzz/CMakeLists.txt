# Every build compiles the fuzzers, so that they cannot rot. run.sh links them with libFuzzer.
add_library(fuzz_parsers OBJECT parsers_fuzzer.cpp)
unbraid_defaults(fuzz_parsers)
