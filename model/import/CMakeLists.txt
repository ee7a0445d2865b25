unbraid_library(import
  SOURCES
    checkpoint.cpp
    download.cpp
    import_model.cpp
    mil.cpp
    obtain.cpp
    pickle.cpp
    scnet_bundle.cpp
    scnet_yaml.cpp
    sha256.cpp
    style_weights.cpp
    weight_format.cpp
  PUBLIC unbraid::store
  PRIVATE unbraid::scnet CURL::libcurl Eigen3::Eigen OpenSSL::Crypto PkgConfig::libzip yaml-cpp)
