find_package(rapidcheck CONFIG REQUIRED)

unbraid_test(batch
  SOURCES batch_test.cpp inputs_test.cpp property_test.cpp
  LIBRARIES unbraid::batch unbraid::test_audio_files rapidcheck)
