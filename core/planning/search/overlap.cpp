#include "core/planning/search/overlap.h"

#include "core/planning/placement.h"

namespace arenascope {

PlanPtr placeAsOptionsSay(Schedule schedule, const std::stop_token& stop) {
    if (schedule.options.overlap) {
        for (Arena& arena : schedule.arenas) {
            arena.plansOverlaps = true;
        }
        schedule.findings.push_back(
            {.kind = "overlap",
             .message = schedule.options.planner == Planner::Optimal
                            ? std::string(overlapCaveat)
                            : "only the optimal planner makes use of --overlap; add --planner optimal"});
    }
    return placeSchedule(std::move(schedule), stop);
}

}  // namespace arenascope
