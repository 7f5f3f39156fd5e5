#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The buffers that change bytes of the model's inputs during a run. Empty if a run leaves its inputs intact.
std::vector<BufferId> buffersOverInputs(const Plan& plan);

}  // namespace arenascope
