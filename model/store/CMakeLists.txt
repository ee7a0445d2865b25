unbraid_library(store
  SOURCES catalogue.cpp model.cpp model_store.cpp
  PUBLIC unbraid::separation
  PRIVATE unbraid::masknet unbraid::scnet)
unbraid_embed(unbraid_store builtin_model_bytes models/builtin.safetensors)
unbraid_embed(unbraid_store catalogue_bytes catalogue.json)
