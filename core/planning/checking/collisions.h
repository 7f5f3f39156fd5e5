#pragma once

#include "core/planning/checking/lifetimes.h"
#include "core/planning/plan.h"

namespace arenascope {

/// Two buffers that share the bytes from `begin` up to `end` in `step`, and may not.
struct Collision {
    BufferId earlier;
    BufferId later;
    StepIndex step;
    Bytes begin;
    Bytes end;
};

/// Looks at lifetimes and offsets only, and shares no code with the planners. Views share their bytes safely.
/// Sets Plan::overlaps where an output safely grows into its input. Past `detailed` collisions it gives just
/// one for each further buffer that starts on another's bytes.
std::vector<Collision> findCollisions(Plan& plan, const Lifetimes& lifetimes, std::size_t detailed);

}  // namespace arenascope
