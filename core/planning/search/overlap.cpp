#include "core/planning/search/overlap.h"

#include "core/planning/placement.h"

namespace arenascope {

PlanPtr placeAsOptionsSay(Schedule schedule, const std::stop_token& stop) {
    for (Arena& arena : schedule.arenas) {
        arena.plansOverlaps = schedule.options.runtime.overlap;
    }
    return placeSchedule(std::move(schedule), stop);
}

}  // namespace arenascope
