#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The plan with a finding if our own kernels cannot run its model, or must assume how its weights are
/// stored.
PlanPtr withRunFindings(const PlanPtr& plan);

}  // namespace arenascope
