#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Which rows of a streamed tensor exist in this window, where they came from, and who still needs them.
std::string whyTheseRows(const Plan& plan, BufferId window);

/// The windows that are alive in a step, from the top of the arena down.
std::vector<BufferId> windowsAlive(const Plan& plan, StepIndex step);

/// The last step that needs the window's first row; invalid if none reads it.
StepIndex lastNeedOf(const Plan& plan, BufferId window);

}  // namespace arenascope
