#pragma once

#include "core/planning/plan.h"

namespace arenascope {

// Another runtime is advised only after it has been tried on the same model with the same options.

/// Fails if the runtime cannot honour the options, and then names the runtimes that can.
void requireRuntimeTakes(const Model& model, const PlanOptions& options);

/// If the plan's runtime refuses the model, gets it wrong or does not run on the device, the first such
/// finding names the runtimes that would do. `options` are the user's, without defaults filled in.
PlanPtr withRuntimeAdvice(const Model& model, const PlanOptions& options, const PlanPtr& plan);

}  // namespace arenascope
