#include "core/planning/planners/interruptible.h"

#include "core/planning/planners/greedy.h"
#include "core/planning/planners/wic.h"

namespace arenascope::planners {

std::optional<ItemOffsets> tryToPlace(Planner planner, const Problem& problem, const Timeline& timeline,
                                      const Effort& effort, const OnItemsPlaced& onItemsPlaced) {
    const auto tryPass = [&](const LowestGapPass& pass) {
        return tryLowestGaps(problem, timeline, pass, effort, onItemsPlaced);
    };
    if (planner == Planner::Greedy) {
        return tryPass(greedyPass(problem, timeline));
    }
    if (planner == Planner::Wic) {
        return tryPass(wicPass(problem, timeline));
    }
    // Without pins the others sweep through the events once, which is always quick.
    const bool followsRuntime = problem.emptyClaimsDisplace || !problem.mallocOffsets.empty();
    if (planner == Planner::Bump || followsRuntime || !hasPins(problem)) {
        return place(planner, problem).offsets;
    }
    return tryPass({timeline.claims, {}, planner == Planner::Heap ? problem.blockHeader : 0_B});
}

}  // namespace arenascope::planners
