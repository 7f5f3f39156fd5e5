#include "core/planning/planners/optimal.h"

#include "core/planning/planners/geometry.h"

namespace arenascope::planners {

Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop) {
    Planner winner = Planner::Greedy;
    Placement best = place(winner, problem);
    for (const Planner planner : {Planner::Wic, Planner::FirstFit}) {
        if (stop.stop_requested()) {
            break;
        }
        Placement placement = place(planner, problem);
        if (heightOf(problem, placement.offsets) < heightOf(problem, best.offsets)) {
            best = std::move(placement);
            winner = planner;
        }
    }
    return observer ? place(winner, problem, observer) : best;
}

}  // namespace arenascope::planners
