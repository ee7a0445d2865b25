set(sources batch_test.cpp inputs_test.cpp stress_test.cpp)
if(NOT UNBRAID_SANITIZE)
  list(APPEND sources clicks_test.cpp)  # it splits four minutes of audio
endif()
unbraid_test(batch
  SOURCES ${sources}
  LIBRARIES unbraid::batch unbraid::test_audio_files)

if(NOT CMAKE_CROSSCOMPILING)
  find_package(rapidcheck CONFIG REQUIRED)
  target_sources(test_batch PRIVATE property_test.cpp)
  target_link_libraries(test_batch PRIVATE rapidcheck)
endif()
