#include "core/planning/planners/greedy.h"

#include <algorithm>

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeGreedy(const Problem& problem, const Observer& observer) {
    const Timeline timeline(problem);
    std::vector<ItemIndex> latestFirst = timeline.claims;
    std::ranges::sort(latestFirst, std::greater{});
    LowestGapPass pass;
    pass.order = largestFirst(problem, std::move(latestFirst));
    pass.turn = "It is the largest that is left; of equal sizes, the later in the list goes first.";
    pass.useOverlaps = true;
    return placeInLowestGaps(problem, timeline, pass, observer);
}

}  // namespace arenascope::planners
