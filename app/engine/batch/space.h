#pragma once

#include "app/engine/batch/plan.h"
#include "app/engine/export/export.h"

namespace unbraid {

/// The most that a job holds in scratch files at once: its decoded song, the stages of a recipe that others
/// read, and the outputs in case they must be rescaled. `seconds` is the length of its excerpt.
std::int64_t scratch_bytes_for(const Plan& plan, const Origin& origin, double seconds);

/// Fails each job that has no room for its scratch files even by itself, and fills in the plan's disks.
void measure_disks(Plan& plan);

}  // namespace unbraid
