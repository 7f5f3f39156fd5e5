#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// onert's FirstFit. Takes the claims as they come, walks up through the blocks that are alive, and stops at
/// the first gap that is large enough. It cannot see ahead, so a small, long-lived block may split the free
/// space.
Placement placeFirstFit(const Problem& problem, const Observer& observer);

}  // namespace arenascope::planners
