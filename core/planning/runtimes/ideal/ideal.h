#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// By operator of the entry graph; one past the end counts as false.
using RecomputedOperators = IndexedVector<OperatorIndex, bool>;

/// What the ideal runtime leaves to a search.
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
