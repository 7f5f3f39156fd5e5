#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// Puts each claim above everything placed so far, and ignores releases: no byte is used twice.
Placement placeBump(const Problem& problem, const Observer& observer);

}  // namespace arenascope::planners
