unbraid_library(weights
  SOURCES
    filter_edits.cpp
    json.cpp
    model_file.cpp
    named_tensors.cpp
    safetensors.cpp
    weights.cpp
  PUBLIC unbraid::kernels nlohmann_json::nlohmann_json
  PRIVATE Eigen3::Eigen)
