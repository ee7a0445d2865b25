unbraid_library(store
  SOURCES
    arithmetic_trial.cpp
    catalogue.cpp
    check_result.cpp
    families.cpp
    machine_speed.cpp
    model.cpp
    model_store.cpp
    model_store_checks.cpp
    model_summary.cpp
    network_cache.cpp
    voice_encoder.cpp
  PUBLIC unbraid::recipe unbraid::style
  PRIVATE
    unbraid::htdemucs
    unbraid::masknet
    unbraid::mdx23c
    unbraid::roformer
    unbraid::scnet)
unbraid_embed(unbraid_store builtin_model_bytes models/builtin.safetensors)
unbraid_embed(unbraid_store builtin_encoder_bytes models/voices.safetensors)
unbraid_embed(unbraid_store catalogue_bytes catalogue.json)
