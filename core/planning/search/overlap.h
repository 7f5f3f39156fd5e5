#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The condition that goes with every plan made with --overlap.
constexpr std::string_view overlapCaveat =
    "outputs may overwrite input rows that their kernel has finished with; that holds for kernels that "
    "finish rows in order, such as TFLite Micro's reference ones, and must be verified for accelerated ones "
    "(CMSIS-NN, ESP-NN)";

/// `placeSchedule`, with overlaps if the schedule's options ask for them.
PlanPtr placeAsOptionsSay(Schedule schedule, const std::stop_token& stop);

}  // namespace arenascope
