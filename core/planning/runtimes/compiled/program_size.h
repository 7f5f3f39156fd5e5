#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// What the generated program takes of the stack, without the application's own callback. It errs upwards.
Bytes stackBytesOf(const PlanOptions& options);

/// Gives the schedule that stack, and the flash of the program's kernels, constants and table of calls.
void addProgramSizes(Schedule& schedule);

}  // namespace arenascope
