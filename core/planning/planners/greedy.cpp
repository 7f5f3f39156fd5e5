#include "core/planning/planners/greedy.h"

#include <algorithm>

namespace arenascope::planners {

LowestGapPass greedyPass(const Problem& problem, const Timeline& timeline) {
    std::vector<ItemIndex> latestFirst = timeline.claims;
    std::ranges::sort(latestFirst, std::greater{});
    LowestGapPass pass;
    pass.order = largestFirst(problem, std::move(latestFirst));
    pass.turn = "It is the largest that is left; of equal sizes, the later in the list goes first.";
    pass.useOverlaps = true;
    return pass;
}

Placement placeGreedy(const Problem& problem, const Observer& observer) {
    const Timeline timeline(problem);
    return placeInLowestGaps(problem, timeline, greedyPass(problem, timeline), observer);
}

}  // namespace arenascope::planners
