unbraid_library(analysis HOT
  SOURCES
    accents.cpp
    bars.cpp
    beat_timing.cpp
    beat_tracker.cpp
    chords.cpp
    features.cpp
    groove.cpp
    interpret.cpp
    key_finder.cpp
    loudness.cpp
    marked_beats.cpp
    notes.cpp
    onsets.cpp
    partials.cpp
    series.cpp
    tempo.cpp
  PUBLIC unbraid::music unbraid::signal
  PRIVATE PkgConfig::ebur128)
