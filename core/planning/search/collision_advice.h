#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// An error finding names buffers.
bool hasMemoryFault(const Plan& plan);

/// If the plan has a memory fault, plans again with other settings, and adds those that avoid it to its
/// message. `model` is as loaded.
PlanPtr withCollisionAdvice(const ModelPtr& model, const PlanPtr& plan, const std::stop_token& stop);

}  // namespace arenascope
