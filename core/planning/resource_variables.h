#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// The size of the table of resource variables that a firmware must make for the model, and that its tail has
/// room for: one for each VAR_HANDLE, which is never too little.
std::int64_t resourceVariablesOf(const Model& model);

/// The same, also for a saved plan without its model.
std::int64_t resourceVariablesOf(const Schedule& schedule);

}  // namespace arenascope
