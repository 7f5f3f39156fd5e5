#pragma once

#include "core/planning/checking/lifetimes.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The warnings and notes that apply to any runtime: unknown sizes, misaligned offsets, and bytes that no
/// step needs.
std::vector<Finding> findCautions(const Plan& plan, const Lifetimes& lifetimes);

/// A schedule does not know its planner, so it also warns of what only some planners do. `planner` is absent
/// for offsets that were set by hand.
bool holdsUnder(const Finding& finding, std::optional<Planner> planner);

}  // namespace arenascope
