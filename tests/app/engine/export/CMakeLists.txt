unbraid_test(export
  SOURCES export_test.cpp lyrics_test.cpp music_test.cpp names_test.cpp
  LIBRARIES unbraid::analysis unbraid::export unbraid::test_audio_files nlohmann_json::nlohmann_json)
