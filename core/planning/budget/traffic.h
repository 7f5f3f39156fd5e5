#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// The bytes of each buffer that one pass reads and writes, counting each operand of a step once. A buffer of
/// a list, whose steps are not known, counts as written once and read once. An alias counts for its root.
IndexedVector<BufferId, double> trafficOfBuffers(const Schedule& schedule);

/// Each arena's share of the traffic in all arenas, from 0 to 1.
IndexedVector<ArenaIndex, double> trafficShares(const Schedule& schedule);

}  // namespace arenascope
