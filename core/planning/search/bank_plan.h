#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The same buffers in an arena for each bank that is used, with those that are touched most in the fastest.
/// The plan itself, unless its runtime places single buffers and its budget has several banks.
PlanPtr spreadOverBanks(const PlanPtr& plan, const std::stop_token& stop = {});

}  // namespace arenascope
