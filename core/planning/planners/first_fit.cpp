#include "core/planning/planners/first_fit.h"

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeFirstFit(const Problem& problem, const Observer& observer) {
    return placeAsClaimed(problem, 0_B, "It is claimed next.", observer);
}

}  // namespace arenascope::planners
