unbraid_qt_library(ui
  SOURCES
    beat_bar.cpp
    beat_menu.cpp
    chord_lane.cpp
    controls.cpp
    cue_lane.cpp
    drag_source.cpp
    drop_zone.cpp
    editor_actions.cpp
    editor_view.cpp
    fader.cpp
    form.cpp
    header_bar.cpp
    id_list.cpp
    lane_header.cpp
    lane_painter.cpp
    lane_view.cpp
    lane_view_input.cpp
    lyrics_screen.cpp
    models_view.cpp
    notice_area.cpp
    overview.cpp
    queue_table.cpp
    queue_view.cpp
    repair_list.cpp
    ruler.cpp
    selection_bar.cpp
    set_bar.cpp
    set_panel.cpp
    singer_lane.cpp
    singer_menu.cpp
    song_browser.cpp
    text_format.cpp
    theme.cpp
    time_field.cpp
    timeline.cpp
    transport_bar.cpp
    welcome_view.cpp
  PUBLIC unbraid::view Qt6::Widgets
  PRIVATE Qt6::Svg)
set_source_files_properties(lane_painter.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(unbraid_ui look PREFIX / BASE ${resources} FILES
  ${resources}/icons/chevron-down.svg
  ${resources}/icons/chevron-up.svg
  ${resources}/icons/symbols.svg
  ${resources}/icons/tick-dark.svg
  ${resources}/icons/tick-light.svg
  ${resources}/icons/unbraid.svg
  ${resources}/theme.json
  ${resources}/window.qss)
