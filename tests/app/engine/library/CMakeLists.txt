unbraid_test(library SOURCES library_file_test.cpp preparation_test.cpp set_lists_test.cpp songs_test.cpp
  LIBRARIES unbraid::library unbraid::test_audio_files)
