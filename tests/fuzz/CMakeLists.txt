# Every build compiles the fuzzers, so that they cannot rot. run.sh links them with libFuzzer. Each has an entry point,
# and so a target of its own: the build and clang-tidy both read a target's files together.
foreach(name marks parsers)
  add_library(fuzz_${name} OBJECT ${name}_fuzzer.cpp)
  unbraid_defaults(fuzz_${name})
endforeach()
