#pragma once

#include "core/planning/runtimes/tflm/model_needs.h"
#include "core/planning/schedule.h"

namespace arenascope::tflm {

/// Gives each step its instructions in one run after the first, with all the rounds of the loops around it.
/// If some operator has no estimate, or only a run can tell how often it is called, no step gets any.
void estimateInstructions(Schedule& schedule, const ModelNeeds& needs);

}  // namespace arenascope::tflm
