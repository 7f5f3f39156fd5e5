#pragma once

#include "core/planning/plan.h"

namespace arenascope {

// The command line refuses options that contradict each other. In the window, the latest choice wins, and the
// options that it rules out give way. `current` is the runtime of the plan on show.

PlanOptions withRuntime(PlanOptions options, Runtime current, Runtime wanted);
PlanOptions withMode(PlanOptions options, Runtime current, Mode wanted);

/// Trains `part` of one more operator, or with nothing stops training it; the others stay as `trained` has
/// them.
PlanOptions withTrained(PlanOptions options, TrainableOps trained, OperatorIndex op,
                        std::optional<TrainedPart> part);

}  // namespace arenascope
