#include "core/planning/planners/heap.h"

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeHeap(const Problem& problem, const Observer& observer) {
    const Timeline timeline(problem);
    LowestGapPass pass;
    pass.order = timeline.claims;
    pass.turn = "It is allocated next, and needs room for its block header too.";
    pass.header = problem.blockHeader;
    return placeInLowestGaps(problem, timeline, pass, observer);
}

}  // namespace arenascope::planners
