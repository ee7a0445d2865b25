add_executable(bench_desktop desktop_bench.cpp library_bench.cpp)
unbraid_defaults(bench_desktop)
target_compile_options(bench_desktop PRIVATE -O0)
target_link_libraries(bench_desktop PRIVATE unbraid::test_desktop GTest::gtest_main)
