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
    std::optional<float> lossAbove;
    std::optional<float> gradientAbove;  ///< On a weight's gradient whose norm is larger.
    std::set<BufferId> watched;          ///< Their values are shown, and stop nothing.
    bool onNotANumber = false;
    bool onFault = true;

    [[nodiscard]] Breakpoints withoutPlaces() const {
        return {.lossAbove = lossAbove,
                .gradientAbove = gradientAbove,
                .onNotANumber = onNotANumber,
                .onFault = onFault};
    }

    /// Whether a training that reads no overwritten bytes could stop at any.
    [[nodiscard]] bool any() const {
        return !steps.empty() || !buffers.empty() || !addresses.empty() || lossAbove || gradientAbove ||
               onNotANumber;
    }

    /// Why to stop after the step that ran last; empty to go on. `knownFaults` were there before that step.
    [[nodiscard]] std::string reasonToStop(const Execution& execution, std::size_t knownFaults) const;
};

/// The square root of the sum of a float32 value's squares.
double normOf(const BufferValue& value);

/// Adds the element, or removes it if it is there.
template <typename T>
void toggleIn(std::set<T>& set, const T& element) {
    if (set.erase(element) == 0) {
        set.insert(element);
    }
}

}  // namespace arenascope
