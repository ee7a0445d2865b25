find_package(rapidcheck CONFIG REQUIRED)

set(sources batch_test.cpp inputs_test.cpp property_test.cpp stress_test.cpp)
if(NOT UNBRAID_SANITIZE)
  list(APPEND sources clicks_test.cpp)  # it splits four minutes of audio
endif()
unbraid_test(batch
  SOURCES ${sources}
  LIBRARIES unbraid::batch unbraid::test_audio_files rapidcheck)
