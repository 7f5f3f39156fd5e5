#include "core/planning/planners/wic.h"

namespace arenascope::planners {

LowestGapPass wicPass(const Problem& problem, const Timeline& timeline) {
    LowestGapPass pass;
    pass.order = largestFirst(problem, timeline.claims);
    pass.turn = "It is the largest that is left; of equal sizes, the earliest claim goes first.";
    return pass;
}

Placement placeWic(const Problem& problem, const Observer& observer) {
    const Timeline timeline(problem);
    return placeInLowestGaps(problem, timeline, wicPass(problem, timeline), observer);
}

}  // namespace arenascope::planners
