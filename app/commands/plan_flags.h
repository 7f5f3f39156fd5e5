#pragma once

#include "app/commands/flags.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// The PLAN OPTIONS that every command shares, --budget and --reserve among them.
void declarePlanFlags(Flags& flags, PlanOptions& options);

}  // namespace arenascope
