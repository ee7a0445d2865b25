add_executable(bench_song song_bench.cpp)
unbraid_defaults(bench_song)
target_link_libraries(bench_song PRIVATE unbraid::batch unbraid::import)
