#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// How long a search may go on that has no time limit.
enum class Patience : std::int8_t {
    Brief,     ///< A fraction of a second, unless there is a capacity to meet.
    Thorough,  ///< A few seconds.
};

/// Looks for the smallest placement, and tries to prove that it is. First come quick passes, which meet the
/// lower bound on most problems: the skyline under several preferences, and the other planners, so that it
/// does not lose to one of them. Then three methods take turns, with ever more effort. One cuts out the
/// surroundings of the highest peak and solves them alone. One repeats the quick passes, and each time lets
/// the items that stuck out go earlier. The third is an exact search, which asks first for the bound and then
/// for heights between that and the best so far. It ends at the bound, at the capacity, or when the effort is
/// spent.
///
/// Allowed overlaps must not form a cycle. The observer is told the one pass that made the answer.
Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop,
                       Patience patience = Patience::Brief);

}  // namespace arenascope::planners
