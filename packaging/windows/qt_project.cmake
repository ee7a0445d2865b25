# Included in Qt's own build. HarfBuzz is written to be compiled as one file, which saves minutes.
cmake_language(DEFER CALL set_target_properties BundledHarfbuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
