#pragma once

#include "core/planning/plan.h"

// The parts that add up to a plan's required bytes, under the names that people know them by. The JSON has
// older names for some, which scripts rely on.
namespace arenascope {

/// Bytes that the runtime needs for a whole run, and that no planner places.
struct UnplannedPart {
    struct Cause {
        std::string text;  ///< "per-channel scales (9 operators)".
        Bytes bytes;
    };

    std::string name;  ///< "tail", "start-up", "kernel-scratch".
    Bytes bytes;
    bool exact = true;
    Sentence why;
    std::vector<Cause> causes;      ///< Largest first. Empty if the part is not itemised.
    std::vector<BufferId> buffers;  ///< From the bottom up, if they are worth drawing.

    [[nodiscard]] Certainty certainty() const { return certaintyOf(!exact); }

    /// At most `most` causes that add up to all of them: the last stands for the rest.
    [[nodiscard]] std::vector<Cause> largestCauses(std::size_t most) const;
};

/// "head" where the planned arena is one end of the block that the user allocates; otherwise its own name.
std::string arenaTitle(const Plan& plan, ArenaIndex arena);

/// Those that have bytes, from the arenas upwards. A tail comes last, since it lies at its block's end.
std::vector<UnplannedPart> unplannedParts(const Plan& plan);

}  // namespace arenascope
