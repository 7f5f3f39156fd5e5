#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Searches for the ideal runtime's choices, and gives the smallest of the plans that they lead to.
PlanPtr planIdeal(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop);

}  // namespace arenascope
