#pragma once

#include "app/commands/flags.h"
#include "core/workflows/own_planner.h"

namespace arenascope {

/// A flag for each plan option, and --boards. By the time that the command runs, `options` has the figures
/// of the board that was named. The result is where the path of the user's board table will be.
std::shared_ptr<const Path> declarePlanFlags(Flags& flags, PlanOptions& options);

/// --planner-command, which is no plan option.
void declarePlannerCommand(Flags& flags, std::optional<PlannerCommand>& command);

}  // namespace arenascope
