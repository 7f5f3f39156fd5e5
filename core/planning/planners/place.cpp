#include "core/planning/planners/bump.h"
#include "core/planning/planners/first_fit.h"
#include "core/planning/planners/greedy.h"
#include "core/planning/planners/heap.h"
#include "core/planning/planners/optimal.h"
#include "core/planning/planners/wic.h"

namespace arenascope {

Placement place(Planner planner, const Problem& problem, const Observer& observer,
                const std::stop_token& stop) {
    switch (planner) {
        case Planner::Bump: return planners::placeBump(problem, observer);
        case Planner::FirstFit: return planners::placeFirstFit(problem, observer);
        case Planner::Wic: return planners::placeWic(problem, observer);
        case Planner::Greedy: return planners::placeGreedy(problem, observer);
        case Planner::Heap: return planners::placeHeap(problem, observer);
        case Planner::Optimal: break;
    }
    return planners::placeOptimal(problem, observer, stop);
}

}  // namespace arenascope
