include(GoogleTest)

add_subdirectory(support)
add_subdirectory(dsp/base)
add_subdirectory(dsp/os)
add_subdirectory(dsp/signal)
add_subdirectory(dsp/mix)
add_subdirectory(dsp/render)
add_subdirectory(bench/scnet)
