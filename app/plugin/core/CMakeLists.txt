unbraid_library(plugin_core
  SOURCES
    capture.cpp
    capture_lane.cpp
    clips.cpp
    command_line.cpp
    delay_lines.cpp
    engine.cpp
    exports.cpp
    format.cpp
    job.cpp
    live_lane.cpp
    page_cache.cpp
    playhead.cpp
    recorder.cpp
    recording.cpp
    shared.cpp
    signal_path.cpp
    slice_queue.cpp
    state.cpp
    status.cpp
    stem_matcher.cpp
    stem_page.cpp
    take.cpp
    take_planner.cpp
    worker.cpp
  PUBLIC unbraid::store unbraid::track
  PRIVATE nlohmann_json::nlohmann_json)
