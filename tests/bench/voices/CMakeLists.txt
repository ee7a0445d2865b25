add_executable(bench_style style_bench.cpp)
unbraid_defaults(bench_style)
target_link_libraries(bench_style PRIVATE unbraid::import)
