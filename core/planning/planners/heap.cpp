#include "core/planning/planners/heap.h"

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeHeap(const Problem& problem, const Observer& observer) {
    return placeAsClaimed(problem, problem.blockHeader,
                          "It is allocated next, and needs room for its block header too.", observer);
}

}  // namespace arenascope::planners
