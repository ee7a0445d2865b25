add_executable(bench_live live_bench.cpp)
unbraid_defaults(bench_live)
target_link_libraries(bench_live PRIVATE unbraid::plugin_core unbraid::test_support)
