#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// How long a search may go on that has no time limit.
enum class Patience : std::int8_t {
    Brief,     ///< A fraction of a second, unless there is a capacity to meet.
    Thorough,  ///< A few seconds.
};

/// Is told the height of each placement that is the smallest so far, and the lower bound.
using OnImprovement = std::function<void(Bytes height, Bytes lowerBound)>;

/// Looks for the smallest placement, and tries to prove that it is the smallest.
///
/// It starts with quick passes, which meet the lower bound on most problems: the skyline under several
/// preferences, and the other planners, so that it does not lose to one of them. Then three methods take
/// turns, each time with twice the work:
///
/// 1. The surroundings of the highest peak are cut out and solved alone.
/// 2. The quick passes are repeated, and the items that stuck out above the goal go earlier each time.
/// 3. An exact search asks first for the bound, and then for heights between that and the best so far.
///
/// It ends at the bound, at the capacity, or when the effort is spent. Allowed overlaps must not form a
/// cycle. The observer is told the one pass that made the answer.
Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop,
                       Patience patience = Patience::Brief, const OnImprovement& onImprovement = {});

}  // namespace arenascope::planners
