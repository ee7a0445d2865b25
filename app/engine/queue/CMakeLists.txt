unbraid_library(queue
  SOURCES batch_queue.cpp item_index.cpp item_job.cpp saved_queue.cpp
  PUBLIC unbraid::batch
  PRIVATE unbraid::project nlohmann_json::nlohmann_json)
