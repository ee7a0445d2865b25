unbraid_test(export
  SOURCES export_test.cpp names_test.cpp
  LIBRARIES unbraid::export unbraid::test_audio_files nlohmann_json::nlohmann_json)
