#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// An arena as its planner sees it, and the buffer behind each item.
struct ArenaProblem {
    Problem problem;
    IndexedVector<ItemIndex, BufferId> buffers;
};

ArenaProblem problemOf(const Schedule& schedule, ArenaIndex arena);

/// Fills every arena with the planner that the schedule's options name.
PlanPtr placeSchedule(Schedule schedule, const std::stop_token& stop = {});

/// The same schedule, placed by another planner.
PlanPtr withPlanner(const Plan& plan, Planner planner, const std::stop_token& stop = {});

/// The same schedule at offsets that none of our planners gave. Aliases and mirrored arenas follow.
PlanPtr withOffsets(const Plan& plan, IndexedVector<BufferId, Bytes> offsets);

}  // namespace arenascope
