#pragma once

#include <string>
#include <vector>

#include "core/planning/plan.h"

namespace arenascope {

/// One thing that the runtime notes down while it works out when buffers exist.
struct LedgerEntry {
    enum Kind : std::int8_t {
        Claim,
        Reuse,  ///< It takes over another buffer's bytes, so it claims none.
        Use,    ///< Its count goes down, but it stays.
        Release,
    };

    Kind kind = Claim;
    StepIndex step;  ///< Invalid before the first step.
    BufferId buffer;
    std::int32_t usesBefore = 0;
    std::int32_t usesAfter = 0;
};

constexpr auto namesOf(LedgerEntry::Kind /*tag*/) {
    return Names{"claim", "reuse", "use", "release"};
}

/// A claim and a release for each event of each arena, and the counts between them. The steps come in the
/// order in which the runtime plans them.
std::vector<LedgerEntry> ledgerOf(const Plan& plan);

/// Why it happens there: "uses 1 → 0".
std::string causeOf(const Plan& plan, const LedgerEntry& entry);

/// The runtime's function or list that it comes from; empty if the runtime has only one.
std::string authorOf(const Plan& plan, const LedgerEntry& entry);

/// The step that the runtime plans for at some position, and the one that it runs there.
struct PlannedAndRun {
    StepIndex planned;
    StepIndex run;
};

/// Empty if it plans in the order in which it runs.
std::vector<PlannedAndRun> bothOrdersOf(const Schedule& schedule);

}  // namespace arenascope
