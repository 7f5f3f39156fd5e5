#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

struct Lifetime {
    StepIndex first;
    StepIndex last;
};

/// Schedule::rootOf for every buffer, in linear time.
IndexedVector<BufferId, BufferId> rootsOf(const Schedule& schedule);

/// For a root, the steps in which it or one of its aliases is alive.
IndexedVector<BufferId, Lifetime> lifetimesOfRoots(const Schedule& schedule,
                                                   const IndexedVector<BufferId, BufferId>& roots);

/// The last step of the subgraphs that `step` calls, or `step` itself.
StepIndex endOfCall(const Schedule& schedule, StepIndex step);

/// What the parts of the checker ask about each buffer, worked out once.
struct Lifetimes {
    explicit Lifetimes(const Schedule& schedule);

    IndexedVector<BufferId, BufferId> roots;
    IndexedVector<BufferId, Lifetime> ofRoots;

    /// The last step that needs the buffer; -1 if none does. What is needed after a routine has ended (its
    /// results, kept inputs, carried state) is needed until one step past it.
    IndexedVector<BufferId, StepIndex> neededUntil;

    /// For a root, the last step that needs it or one of its aliases.
    IndexedVector<BufferId, StepIndex> rootNeededUntil;
};

}  // namespace arenascope
