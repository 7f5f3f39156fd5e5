#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Whether the model's offline plan puts no tensor on its inputs, though it could.
bool wasPlannedToKeepInputs(const Plan& plan);

/// Takes a model whose offline plan has the inputs above all other tensors. TFLite Micro believes that an
/// input is dead after its last reader, and puts scratch on it that finds no room further down. How much
/// scratch there is depends on the device. So this raises the inputs out of its reach on the options' device,
/// or on every device if they name none. Null if a tensor lies on an input.
ModelPtr withInputsOutOfReach(ModelPtr model, const PlanOptions& options);

}  // namespace arenascope
