unbraid_library(batch
  SOURCES
    batch.cpp
    batch_options.cpp
    file_list.cpp
    fingerprint.cpp
    inputs.cpp
    job_names.cpp
    model_pin.cpp
    name_claim.cpp
    picture_check.cpp
    plan.cpp
    protected_files.cpp
    space.cpp
  PUBLIC unbraid::export unbraid::store
  PRIVATE unbraid::analyse unbraid::song)
