add_executable(unbraid
  analyse_command.cpp
  arguments.cpp
  batch_report.cpp
  decode_command.cpp
  device_option.cpp
  devices_command.cpp
  engine_options.cpp
  format_options.cpp
  json_object.cpp
  main.cpp
  model_list.cpp
  models_command.cpp
  output.cpp
  pipes.cpp
  score_command.cpp
  separate_command.cpp
  separate_options.cpp
  similar_command.cpp
  style_command.cpp
  voice_options.cpp
  voices_command.cpp)
unbraid_defaults(unbraid)
# Nothing here is hot, and optimising CLI11 is slow.
target_compile_options(unbraid PRIVATE -O0)
target_link_libraries(unbraid PRIVATE
  unbraid::analyse unbraid::batch unbraid::import unbraid::project unbraid::score unbraid::voices CLI11::CLI11
  nlohmann_json::nlohmann_json)
