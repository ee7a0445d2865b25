add_executable(bench_scnet peak.cpp scnet_bench.cpp)
unbraid_defaults(bench_scnet)
target_link_libraries(bench_scnet PRIVATE unbraid::import unbraid::test_models hwy::hwy)
target_compile_definitions(bench_scnet PRIVATE $<TARGET_PROPERTY:unbraid_kernels,COMPILE_DEFINITIONS>)
