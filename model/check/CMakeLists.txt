unbraid_library(check
  SOURCES
    check.cpp
    clip.cpp
    clip_runs.cpp
    scoring.cpp
    true_stems.cpp
  PUBLIC unbraid::store
  PRIVATE unbraid::io)
unbraid_embed(unbraid_check check_clip_bytes check.ogg)
