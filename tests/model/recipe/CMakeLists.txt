unbraid_test(recipe
  SOURCES model_test.cpp plan_test.cpp recipe_file_test.cpp
  LIBRARIES unbraid::recipe)
