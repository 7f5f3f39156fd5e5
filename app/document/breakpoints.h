#pragma once

#include <set>

#include "core/execution/execution.h"

namespace arenascope {

/// When a run stops. It stops after the step that meets a condition, so that its results can be seen.
struct Breakpoints {
    using Address = std::pair<ArenaIndex, Bytes>;

    std::set<StepIndex> steps;
    std::set<BufferId> buffers;   ///< On a write to one of these.
    std::set<Address> addresses;  ///< On a write to one of these bytes.
    bool onNotANumber = false;
    bool onFault = true;

    [[nodiscard]] Breakpoints withoutPlaces() const {
        return {.onNotANumber = onNotANumber, .onFault = onFault};
    }

    /// Why to stop after the step that ran last; empty to go on. `knownFaults` were there before that step.
    [[nodiscard]] std::string reasonToStop(const Execution& execution, std::size_t knownFaults) const;
};

/// Adds the element, or removes it if it is there.
template <typename T>
void toggleIn(std::set<T>& set, const T& element) {
    if (set.erase(element) == 0) {
        set.insert(element);
    }
}

}  // namespace arenascope
