#pragma once

#include "core/planning/lives.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The warnings and notes that any plan may earn: unknown sizes, odd offsets, and bytes that serve nobody.
std::vector<Finding> findCautions(const Plan& plan, const Lives& lives);

/// A schedule does not know its planner, so it also warns of what only some planners do. `planner` is absent
/// for offsets that were set by hand.
bool holdsUnder(const Finding& finding, std::optional<Planner> planner);

}  // namespace arenascope
