#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// A flag for each operator of the entry graph. Operators past the end of the list count as false.
using RecomputedOperators = IndexedVector<OperatorIndex, bool>;

/// The choices that a search makes for the ideal runtime.
struct IdealChoices {
    /// A graph that is not listed runs in the file's order.
    std::map<GraphIndex, std::vector<OperatorIndex>> orders;
    bool inPlace = true;
    /// Their results are dropped after the forward pass, and made again when the backward pass needs them.
    RecomputedOperators recomputed;
};

/// One arena for everything, in which each buffer lives exactly as long as it is needed.
Schedule scheduleIdeal(const ModelPtr& model, const PlanOptions& options, const IdealChoices& choices = {});

}  // namespace arenascope
