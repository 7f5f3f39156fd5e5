#pragma once

#include "core/planning/analysis/explain.h"

namespace arenascope {

/// One decision of a planner, in a plan's terms.
struct ReplayMove {
    BufferId buffer;
    Bytes offset;
    std::vector<RejectedGap<BufferId>> rejected;  ///< The last few places that it tried.
    std::string sentence;
    Bytes totalBytes;  ///< Of all arenas, after this move.
};

struct Replay {
    PlanPtr plan;  ///< Where the moves end.
    std::vector<ReplayMove> moves;

    /// After how many moves each buffer has its place. An alias gets it with its root.
    IndexedVector<BufferId, std::size_t> placedAfter;
};

/// Runs the planner that the schedule's options name, and listens to it.
Replay replayPlanner(const Schedule& schedule, const std::stop_token& stop = {});

}  // namespace arenascope
