unbraid_library(queue
  SOURCES batch_queue.cpp saved_queue.cpp
  PUBLIC unbraid::batch
  PRIVATE unbraid::project nlohmann_json::nlohmann_json)
