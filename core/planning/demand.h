#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// What the plan asks of a device. Its arenas must have been measured, and its findings made.
Demand demandOf(const Plan& plan);

/// The bytes that the model takes in flash; 0 for a list of buffers.
Bytes flashBytesOf(const Schedule& schedule);

}  // namespace arenascope
