unbraid_library(import
  SOURCES
    checkpoint.cpp
    demucs_metadata.cpp
    download.cpp
    htdemucs_import.cpp
    import_model.cpp
    importers.cpp
    mdx23c_import.cpp
    mil.cpp
    msst.cpp
    obtain.cpp
    pickle.cpp
    scnet_bundle.cpp
    scnet_yaml.cpp
    sha256.cpp
    style_weights.cpp
    weight_file.cpp
    weight_format.cpp
    yaml.cpp
    zip_archive.cpp
  PUBLIC unbraid::store yaml-cpp
  PRIVATE
    unbraid::htdemucs
    unbraid::masknet
    unbraid::mdx23c
    unbraid::scnet
    CURL::libcurl Eigen3::Eigen OpenSSL::Crypto PkgConfig::libzip)
