#include "core/planning/planners/wic.h"

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeWic(const Problem& problem, const Observer& observer) {
    const Timeline timeline(problem);
    LowestGapPass pass;
    pass.order = largestFirst(problem, timeline.claims);
    pass.turn = "It is the largest that is left; of equal sizes, the earliest claim goes first.";
    return placeInLowestGaps(problem, timeline, pass, observer);
}

}  // namespace arenascope::planners
