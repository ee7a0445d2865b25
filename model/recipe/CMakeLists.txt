unbraid_library(recipe
  SOURCES
    averaged_stems.cpp
    buffered_stage.cpp
    model.cpp
    recipe.cpp
    recipe_file.cpp
    recipe_plan.cpp
    stage_plan.cpp
  PUBLIC unbraid::separation
  PRIVATE unbraid::weights)
