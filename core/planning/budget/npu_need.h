#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Whether Vela has compiled the model, so that some of it runs only on an Ethos-U NPU.
bool needsNpu(const Schedule& schedule);

/// Makes it an error if the device is known to lack the NPU that the model needs. This depends on the board,
/// so it is done again for each verdict.
void renewNpuFinding(Plan& plan);

}  // namespace arenascope
