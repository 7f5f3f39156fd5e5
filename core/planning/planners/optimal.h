#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// Tries the other planners, and keeps the smallest placement.
Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop);

}  // namespace arenascope::planners
