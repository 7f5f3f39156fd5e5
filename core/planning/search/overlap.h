#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// `placeSchedule`, with overlaps if the schedule's options ask for them.
PlanPtr placeAsOptionsSay(Schedule schedule, const std::stop_token& stop);

}  // namespace arenascope
