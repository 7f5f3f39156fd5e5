#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The plan format of docs/plan-format.md.
std::string planJson(const Plan& plan);

/// Reads a saved plan and judges it afresh: its totals and the checker's findings are not taken on trust.
/// With `model` (as loaded), the plan must have been made for that very file, and can then be run.
PlanPtr loadPlan(const Path& path, const ModelPtr& model = nullptr);

/// The same for text in memory. Errors name the place, but no file.
PlanPtr parsePlan(std::string_view json, const ModelPtr& model = nullptr);

}  // namespace arenascope
