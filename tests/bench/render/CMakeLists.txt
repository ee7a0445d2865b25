add_executable(bench_stretch stretch_bench.cpp)
unbraid_defaults(bench_stretch)
target_link_libraries(bench_stretch PRIVATE unbraid::io unbraid::render)
