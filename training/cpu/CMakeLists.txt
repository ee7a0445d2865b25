# library.py compiles these for the processor at hand. This target only shows them to the warnings and to clang-tidy.
add_library(unbraid_training OBJECT filters.cpp lstm.cpp mix.cpp norm.cpp)
unbraid_defaults(unbraid_training)
target_compile_options(unbraid_training PRIVATE -fopenmp -O0 -Wno-psabi)
