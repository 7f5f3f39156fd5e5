#pragma once

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

/// onert's WIC (weighted interval colouring). Knows all lifetimes in advance, and takes the items by falling
/// size, equal sizes in the order of their claims. Each goes into the lowest gap among the placed items that
/// it conflicts with.
Placement placeWic(const Problem& problem, const Observer& observer);

/// Its order and rules, for callers that may have to interrupt it.
LowestGapPass wicPass(const Problem& problem, const Timeline& timeline);

}  // namespace arenascope::planners
