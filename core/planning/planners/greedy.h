#pragma once

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

/// TFLite Micro's greedy planner. Fixes the pinned items, then takes the others by falling size; of equal
/// sizes the one later in the list goes first. Each goes into the lowest gap among the placed items that it
/// conflicts with, and reaches into one of them where an overlap is allowed.
Placement placeGreedy(const Problem& problem, const Observer& observer);

/// Its order and rules, for callers that may have to interrupt it.
LowestGapPass greedyPass(const Problem& problem, const Timeline& timeline);

}  // namespace arenascope::planners
