#include "core/planning/planners/first_fit.h"

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeFirstFit(const Problem& problem, const Observer& observer) {
    const Timeline timeline(problem);
    LowestGapPass pass;
    pass.order = timeline.claims;
    pass.turn = "It is claimed next.";
    return placeInLowestGaps(problem, timeline, pass, observer);
}

}  // namespace arenascope::planners
