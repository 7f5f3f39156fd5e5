#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Gives the offsets of a schedule whose sizes are known to be in range, and whose safe overlaps are marked.
using Placer = std::function<Offsets(const Schedule&)>;

/// `makePlan`, for offsets that are still to be found.
PlanPtr makePlanWith(Schedule schedule, const Placer& placer);

}  // namespace arenascope
