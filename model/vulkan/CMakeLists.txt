find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.c REQUIRED)
find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)

# volk opens the system's Vulkan when it is first wanted, so nothing is linked.
add_library(volk STATIC ${VOLK_INCLUDE_DIR}/volk.c)
target_include_directories(volk SYSTEM PUBLIC ${VOLK_INCLUDE_DIR} ${VULKAN_INCLUDE_DIR})
target_compile_options(volk PRIVATE -O0)
target_link_libraries(volk PRIVATE ${CMAKE_DL_LIBS})

# Each shader becomes a list of SPIR-V words, which pipelines.cpp includes.
foreach(shader attention normalise product skip)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}.comp)
  add_custom_command(OUTPUT ${shader}.spv.inc DEPENDS ${source} shaders/rows.glsl
    COMMAND ${GLSLANG} -V --target-env vulkan1.1 --quiet -x -o ${shader}.spv.inc ${source})
  list(APPEND compiled_shaders ${shader}.spv.inc)
endforeach()

unbraid_library(vulkan
  SOURCES
    accelerator.cpp
    api.cpp
    buffer.cpp
    commands.cpp
    device.cpp
    device_list.cpp
    device_roformer.cpp
    kernels.cpp
    pipelines.cpp
    resident_weights.cpp
    roformer_pass.cpp
    roformer_weights.cpp
    ${compiled_shaders}
  PUBLIC unbraid::roformer volk
  PRIVATE Eigen3::Eigen)
target_include_directories(unbraid_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
