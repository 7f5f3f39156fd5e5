#pragma once

#include "core/workflows/optimize.h"

namespace arenascope {

/// Whether the file's offline plan is one that --keep-input writes: its inputs lie above all other tensors,
/// though the runtime could reuse their bytes. Firmware may rely on that, so a new plan must keep them too.
bool wasPlannedToKeepInputs(const ModelPtr& model, const PlanOptions& options);

/// `result`, or else the `original` that it was made from, if that needs no more and is sound: on the
/// options' device, or on all if they name none.
Optimization unlessNoGain(Optimization result, const ModelPtr& original, const PlanOptions& options);

}  // namespace arenascope
