#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// What starts the buffer's life, what ends it, and what it rests on.
Sentence whyAlive(const Plan& plan, BufferId buffer);

/// What holds a buffer beyond the steps that use it: the caller, or a rule of the runtime. May be empty.
Sentence whyAliveBesidesUses(const Plan& plan, BufferId buffer);

/// Its last user in a few words: "∂conv2", "the caller", "nobody".
std::string heldFor(const Plan& plan, BufferId buffer);

/// The bytes alive in one step, grouped by what they are for.
struct PeakShare {
    std::string label;  ///< "activations kept for backward".
    Role role = Role::Activation;
    Bytes bytes;
    std::vector<BufferId> buffers;  ///< Largest first.
};

/// Largest first. Aliases of one root count once. Of what lies outside the arenas, only a key-value cache
/// counts.
std::vector<PeakShare> whatFills(const Plan& plan, StepIndex step);

struct WhyHere {
    std::vector<RejectedGap<BufferId>> rejected;  ///< From the bottom up.
    std::optional<Bytes> freeBelow;  ///< A lower offset that would do, which the planner did not take.
};

WhyHere whyHere(const Plan& plan, BufferId buffer);

}  // namespace arenascope
