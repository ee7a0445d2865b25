add_executable(bench_device device_bench.cpp)
unbraid_defaults(bench_device)
target_link_libraries(bench_device PRIVATE unbraid::import unbraid::test_models unbraid::vulkan)
