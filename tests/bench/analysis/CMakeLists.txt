add_executable(bench_beat_odds beat_odds.cpp)
unbraid_defaults(bench_beat_odds)
target_link_libraries(bench_beat_odds PRIVATE unbraid::import unbraid::io)
